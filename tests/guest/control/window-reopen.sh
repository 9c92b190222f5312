# SPDX-License-Identifier: GPL-2.0
# Opening a window clears the tables, also while one is open or an event is in use.

echo hist:keys=reason >"$EVENTS/offcpu/trigger"
workload named lasting 100000000 &
record offcpu workload named first 300000
setting collect offcpu
workload named second 300000
record offcpu workload named third 100000

assert_eq "earlier rows" $(($(threads rows comm first) + $(threads rows comm second))) 0
assert_near sleep "$(threads sleep comm third)" 100000 1
assert_near "a thread of all three" "$(threads sleep comm lasting)" "$(status window_us)" 1
assert_le window_us "$(status window_us)" 150000
assert_consistent
