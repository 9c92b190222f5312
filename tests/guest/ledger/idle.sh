# SPDX-License-Identifier: GPL-2.0
# With nothing in use no probe is attached, and a context switch costs what it did before.

switch_cost() {
	workload pipes_fifo 2000 >truth
	truth elapsed_us
}

assert_idle() {
	wait_until is_idle
	assert_near "the cost $1" "$(switch_cost)" "$bare" 1
}

rmmod kstall
bare=$(switch_cost)
modprobe kstall
assert_eq "memory_kb after loading" "$(status memory_kb)" 0
assert_idle "after loading"

setting collect offcpu,faults
assert_ge "hooks in a window" "$(status hooks)" 1
assert_ge "the cost in a window" "$(switch_cost)" $((bare * 102 / 100))
setting collect none
assert_idle "after a window"

echo hist:keys=pid >"$EVENTS/slice/trigger"
assert_ge "hooks with a trigger" "$(status hooks)" 1
echo '!hist:keys=pid' >>"$EVENTS/slice/trigger"
assert_idle "after a trigger"
