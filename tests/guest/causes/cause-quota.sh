# SPDX-License-Identifier: GPL-2.0
# cpu.max is named with its cgroup, as long as cpu.stat says, and a busy neighbour is not blamed.

. /tests/lib/causes.sh
. /tests/lib/hist.sh

# throttled_in COLLECT CGROUP LIMIT COMMAND...: runs in limited/below, and sets THROTTLED.
throttled_in() {
	local before collect="$1" cgroup="$2"

	echo "$3" >"$CGROUPS/$cgroup/cpu.max"
	shift 3
	before=$(cgroup_stat "$cgroup" cpu.stat throttled_usec)
	record "$collect" then_lift "$cgroup" in_cgroup limited/below "$@"
	THROTTLED=$(($(cgroup_stat "$cgroup" cpu.stat throttled_usec) - before))
	assert_ge "the throttled time" $THROTTLED 200000
}

limit limited cpu max max
throttled_in causes limited '10000 100000' workload spinner 55
assert_cause spinner quota $THROTTLED 5 object /limited
assert_le "its queue" "$(cause_us spinner queue)" $((THROTTLED / 20))
assert_consistent

trigger runq keys=comm,cause,object:vals=us
throttled_in threads limited '10000 100000' workload spinner 55
assert_near "quota in the event" "$(counted runq us 'spinner .*cause: quota .*object: /limited ')" \
	$THROTTLED 5
: >"$EVENTS/runq/trigger"

# Threads that were already queued are held too, over several periods.
throttled_in causes limited '10000 100000' workload spinners 8 10
assert_between "quota of 8 threads" "$(cause_us spinners quota object /limited)" \
	$((THROTTLED * 5)) $((THROTTLED * 8))
assert_le "their queue" "$(cause_us spinners queue)" $(($(cause_us spinners quota) / 5))

# Its own limit is the tighter one.
echo '90000 100000' >"$CGROUPS/limited/cpu.max"
throttled_in causes limited/below '10000 100000' workload spinner 45
assert_cause spinner quota $THROTTLED 5 object /limited/below

workload spinners 1 5000 >/dev/null &
throttled_in causes,offwake limited '10000 50000' workload spinner 85
kill $!
assert_cause spinner quota $THROTTLED 5
assert_le "the neighbour's part" "$(total preemptors total_us comm spinner by_comm spinners)" \
	"$(cause_us spinner queue)"
assert_near "the limit's" "$(total preemptors total_us comm spinner by_comm '[quota]')" $THROTTLED 5
assert_eq "the neighbour's quota" "$(cause_us spinners quota)" 0
assert_consistent
