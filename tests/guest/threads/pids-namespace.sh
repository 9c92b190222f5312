# SPDX-License-Identifier: GPL-2.0
# pids takes a pid as the writer's pid namespace sees it.

cat >inside.sh <<'EOT'
. /tests/lib/case.sh
workload named inner 100000000 &
usleep 50000
assert_eq "the pid inside" $! 2
setting pids $!
record threads usleep 100000
EOT
unshare -pf sh -eu inside.sh

assert_eq threads "$(threads rows)" 1
assert_near "the inner process's sleep" "$(threads sleep comm inner)" "$(status window_us)" 1
assert_ge "its id in the table, which is the initial namespace's" "$(threads pid)" 3
