# SPDX-License-Identifier: GPL-2.0
# A wakeup that preempts at once, as on an idle CPU, makes the scheduler skip its
# next clock update, so schedstat leaves out the time from there to the switch.
# kstall counts it: its figure lies between schedstat's and the workload's own.
# machine: icount2

setting collect threads
start_workload pingpong 200 100 0
schedstat=$(run_delay "$PID" player)
assert_between "runq + preempted" "$(threads runq+preempted comm player)" \
	"$schedstat" $((schedstat + $(truth handover_us)))
