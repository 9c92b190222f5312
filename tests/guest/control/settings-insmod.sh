# SPDX-License-Identifier: GPL-2.0
# Settings work as insmod parameters, in any order.

workload sleeper 100000 1000 >/dev/null &
reload collect=offcpu pids=$! min_us=5000 max_threads=64 max_stacks=32
assert_eq window "$(status window)" open
usleep 100000
setting collect none

assert_eq threads "$(threads rows)" 1
assert_near total "$(threads total pid $!)" "$(status window_us)" 1
assert_ge "time under [short]" "$(folded_sum "$KSTALL/offcpu" ';\[short\];')" 95000
assert_eq max_threads "$(cat "$KSTALL/max_threads")" 64

assert_fails reload collect=offcpu max_stacks=1
[ ! -e "$KSTALL" ] || fail "a refused module left its directory"
