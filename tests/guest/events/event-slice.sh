# SPDX-License-Identifier: GPL-2.0
# The slice event has each stay on a CPU, and how it ended.

allow_for_checkers 10
echo 'hist:keys=comm,preempted:vals=us if us > 1000 || comm == "victim"' >"$EVENTS/slice/trigger"
workload starve_running 30
cat "$EVENTS/slice/hist" >hist

# The kernel may interrupt even a real-time thread once, to serve those that starve.
assert_near "the hog's stays" "$(hist_sum hist us 'comm: starve_running *,')" 30000 5
assert_eq "those that ended in a wait" \
	"$(hist_sum hist hitcount 'comm: starve_running *, preempted: +0')" 1
assert_near "the stay that was cut short" \
	"$(hist_sum hist us 'comm: victim *, preempted: +1')" 5000 5
