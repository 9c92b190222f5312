# SPDX-License-Identifier: GPL-2.0
# One echo into a trigger sums waits by reason, with no window open.

echo 'hist:keys=comm,reason:vals=us:sort=us.descending' >"$EVENTS/offcpu/trigger"
workload sleeper 10 20000
workload starve_woken 50
cat "$EVENTS/offcpu/hist" >hist

assert_eq sleeps "$(hist_sum hist hitcount 'comm: sleeper .*reason: sleep')" 10
assert_near "their sum" "$(hist_sum hist us 'comm: sleeper .*reason: sleep')" 200000 1
# A sleep and its wait for a CPU are two intervals.
assert_near futex "$(hist_sum hist us 'comm: victim .*reason: futex')" 5000 5
assert_near runq "$(hist_sum hist us 'comm: victim .*reason: runq')" 50000 1
assert_eq window "$(status window)" none
