# SPDX-License-Identifier: GPL-2.0
# runq + preempted is schedstat's run delay, for threads whose affinity changes while they sleep.
# machine: icount2
# kernels: 6.* latest-* !debug-amd64

# Schedstat leaves out queued wakeups, and counts the sleep of a thread that is moved while
# its dequeue is delayed.
without_features TTWU_QUEUE DELAY_DEQUEUE
setting collect threads
start_workload migrate 20 500 2
assert_schedstat "$PID" player
