# SPDX-License-Identifier: GPL-2.0
# A selected thread that calls exec, and so takes the leader's id, keeps its ledger.

start_workload thread_exec
setting pids "$PID"
setting collect offcpu
go
wait
setting collect none

assert_eq threads "$(threads rows)" 2
assert_near "sleep before and after exec" "$(threads sleep comm sleeper)" 80000 1
assert_eq "its id" "$(threads pid comm sleeper)" "$PID"
assert_near "the old leader's wait" "$(threads futex comm thread_exec)" 30000 5
assert_consistent
