# SPDX-License-Identifier: GPL-2.0
# cgroup covers that cgroup and those below it, and not one with a longer name.

make_cgroup app/worker
make_cgroup application
in_cgroup app workload named resident 100000000 &
usleep 50000

setting cgroup /app
setting collect offcpu
in_cgroup app workload named top 20000
in_cgroup app/worker workload named below 30000
in_cgroup application workload named sibling 10000
workload named outsider 10000
setting collect none

assert_eq threads "$(threads rows)" 3
assert_near "sleep in it" "$(threads sleep comm top)" 20000 1
assert_near "sleep below it" "$(threads sleep comm below)" 30000 1
assert_near "the resident's sleep" "$(threads sleep comm resident)" "$(status window_us)" 1
assert_consistent

setting cgroup ""
record threads workload named outsider 10000
assert_near "the outsider's sleep, once cgroup is cleared" "$(threads sleep comm outsider)" 10000 2
