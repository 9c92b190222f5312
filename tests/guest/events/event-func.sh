# SPDX-License-Identifier: GPL-2.0
# Nested and recursive calls are each timed for themselves, and leave offcpu's stacks whole.
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/hist.sh

modprobe kstall_test
setting functions 'plant_outer plant_inner, plant_recursion,plant_renamed'
assert_eq "hooks before the event is used" "$(status hooks)" 0
trigger func keys=name,comm:vals=us
record offcpu plant outer 30
assert_near outer "$(counted func us 'name: plant_outer .*comm: writer')" 30000 1
assert_near inner "$(counted func us 'name: plant_inner .*comm: writer')" 10000 1
assert_near "the wait under both" "$(folded_sum "$KSTALL/offcpu" \
	'^writer;.*;vfs_write;.*plant_write;plant_run;plant_outer;plant_inner;schedule_hrtimeout.*\[blocked\]')" 10000 1
assert_no_grep '^writer;.*(truncated|unknown|lost|trampoline|rethook)' "$KSTALL/offcpu"

assert_grep 'plant_renamed\..*isra' /proc/kallsyms
plant rename 20
assert_near "the renamed function" "$(counted func us 'name: plant_renamed ')" 20000 1

trigger func keys=us.buckets=5000
plant recursion 3
for us in 10000 20000 30000; do
	assert_eq "levels of $us us" "$(counted func hitcount "~ $us-")" 1
done

trigger func 'keys=first:vals=interval_us if retval == -22 && arg0 == 10 && arg1 == 11 &&
	arg2 == 12 && arg3 == 13 && arg4 == 14 && arg5 == 15'
setting functions plant_inner
workload writers "$PLANTS/plant" "outer 10" 1
plant outer 500
assert_eq "calls with those arguments and that result" "$(counted func hitcount .)" 2
assert_eq "first calls" "$(counted func hitcount 'first: +1')" 1
assert_between "the interval" "$(counted func interval_us .)" 500000 600000
assert_eq lost_returns "$(status lost_returns)" 0

# A thread may still be inside when the probe goes, and then the module.
plant outer 2000 &
usleep 1995000
setting functions plant_outer
plant outer 1000 &
usleep 500000
assert_fails rmmod kstall
: >"$EVENTS/func/trigger"
wait_until rmmod kstall
wait
