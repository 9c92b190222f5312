# SPDX-License-Identifier: GPL-2.0
# Random and oversized writes to every setting, with the events on.
# machine: icount2
# kernels: debug-amd64 nmi-arm64

. /tests/lib/stress.sh

rmmod kstall
load_module
echo 1 >"$EVENTS/enable"
for name in pids cgroup min_us sample_event sample_hz functions collect max_threads max_stacks timeline_kb; do
	workload scribbler "$PARAMETERS/$name" 1 "$(amount 100 3000)" >truth
	assert_ge "writes to $name refused" "$(truth refused)" 1
	assert_ge "and accepted" "$(truth accepted)" 1

	# Cut at a page, this would be a valid value.
	assert_fails setting $name "$(printf '%s%100000s' "$(cat "$KSTALL/$name")" x)"
	assert_eq "the cause" "$(status last_error)" "$name: longer than 4000 bytes"
	setting collect none
done
assert_still_right
