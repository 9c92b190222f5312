# SPDX-License-Identifier: GPL-2.0
# pids covers a process's threads and its later children, and nobody else.

start_workload family
setting pids "$PID"
setting collect offcpu
go
workload named outsider 10000
wait
setting collect none

assert_eq threads "$(threads rows)" 5
assert_eq "the outsider's rows" "$(threads rows comm outsider)" 0
assert_ge "the early thread's sleep" "$(threads sleep comm early)" 80000
assert_near "the late thread's sleep" "$(threads sleep comm late)" 30000 1
assert_near "the grandchild's sleep" "$(threads sleep comm grandchild)" 50000 1
assert_consistent

setting pids ""
record threads workload named outsider 10000
assert_near "the outsider's sleep, once pids is cleared" "$(threads sleep comm outsider)" 10000 2
