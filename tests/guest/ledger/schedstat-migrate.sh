# SPDX-License-Identifier: GPL-2.0
# runq + preempted is schedstat's run delay, for threads whose affinity changes while they sleep.
# machine: icount2

no_queued_wakeups
setting collect threads
start_workload migrate 20 500 2
assert_schedstat "$PID" player
