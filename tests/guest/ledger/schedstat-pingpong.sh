# SPDX-License-Identifier: GPL-2.0
# runq + preempted is schedstat's run delay, for a futex ping-pong between two busy CPUs.
# machine: icount2
# kernels: 6.* latest-* !debug-amd64

# A wakeup that is queued to another CPU is a wait for that CPU, which schedstat leaves out.
without_features TTWU_QUEUE
setting collect threads
start_workload pingpong 20 500 2
assert_schedstat "$PID" player
