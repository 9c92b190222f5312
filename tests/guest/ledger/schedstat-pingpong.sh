# SPDX-License-Identifier: GPL-2.0
# runq + preempted is schedstat's run delay, for a futex ping-pong between two busy CPUs.
# machine: icount2

no_queued_wakeups
setting collect threads
start_workload pingpong 20 500 2
assert_schedstat "$PID" player
