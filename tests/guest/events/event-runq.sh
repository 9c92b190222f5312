# SPDX-License-Identifier: GPL-2.0
# The runq event has the wait, its kind, and who had the CPU.

echo 'hist:keys=comm,preempted,prev_comm:vals=us,ns if us > 10000' >"$EVENTS/runq/trigger"
workload starve_woken 50
workload starve_running 30
cat "$EVENTS/runq/hist" >hist

woken='comm: victim .*preempted: +0, prev_comm: starve_woken'
assert_eq "waits after a wakeup" "$(hist_sum hist hitcount "$woken")" 1
assert_near "its us" "$(hist_sum hist us "$woken")" 50000 1
assert_near "its ns" "$(hist_sum hist ns "$woken")" 50000000 1
assert_near "the wait after a preemption" \
	"$(hist_sum hist us 'comm: victim .*preempted: +1, prev_comm: starve_running')" 30000 1
