# SPDX-License-Identifier: GPL-2.0
# runq + preempted is schedstat's run delay, for threads that share a CPU.

setting collect threads
start_workload rivals 3 60
assert_schedstat "$PID" rival
assert_ge "their waits" "$(threads runq+preempted comm rival)" 300000
