# SPDX-License-Identifier: GPL-2.0
# Timers, children, signals, stops, grace periods and kernel locks, in the table and in the event.

. /tests/lib/causes.sh
. /tests/lib/hist.sh

# The event needs nothing else.
trigger offcpu keys=comm,cause,object:vals=us
workload sleeper 5 10000 >truth
assert_near "timer in the event" "$(counted offcpu us 'sleeper .*cause: timer .*object: - ')" 50000 2
workload peer flock 50 >truth
assert_near "file_lock in the event" \
	"$(counted offcpu us 'waiter .*cause: file_lock .*object: planted.lock ')" "$(truth waited_us)" 3
: >"$EVENTS/offcpu/trigger"

record causes workload sleeper 5 10000
assert_cause sleeper timer 50000 2
assert_eq "its count" "$(total causes count comm sleeper cause timer)" 5
assert_near "its longest" "$(total causes max_us comm sleeper cause timer)" 10000 2
assert_ge "parked kernel threads" "$(cause_us kthreadd parked)" 50000

record causes workload vforker 50
assert_cause vforker child "$(truth waited_us)" 3
record causes sh -c 'printf parent >/proc/self/comm; workload sleeper 1 50000; true'
assert_between "a parent's wait" "$(cause_us parent child)" 50000 70000
record causes sh -c 'workload pauser 50 || true'
# Where there is no such system call, pause() polls.
assert_near "a pause" $(($(cause_us pauser parked) + $(cause_us pauser poll))) 50000 2

record causes plant rcu 5
assert_eq "grace periods" "$(total causes count comm writer cause rcu)" 5
assert_cause writer rcu "$(threads blocked comm writer)" 0
record causes plant blocked 50
assert_cause writer other 50000 2 bucket blocked

record causes contend mmap-lock:idle 50 2
assert_ge "the wait for mmap_lock" "$(threads lock comm contender)" 49000
assert_cause contender kernel_lock "$(threads lock comm contender)" 1 object mmap_lock bucket lock

# stopped_by COMMAND: which stops $PID.
stopped_by() {
	eval "$1"
	usleep 10000
	record causes usleep 30000
	assert_cause sleeper stopped "$(status window_us)" 1
}

make_cgroup cold
workload sleeper 1000 10000 >truth &
PID=$!
wait_until is_asleep $PID sleeper
echo $PID >"$CGROUPS/cold/cgroup.procs"
stopped_by "kill -STOP $PID"
kill -CONT $PID
stopped_by "echo 1 >$CGROUPS/cold/cgroup.freeze"
echo 0 >"$CGROUPS/cold/cgroup.freeze"
record causes sh -c "kill -STOP $PID; usleep 50000; kill -CONT $PID; usleep 1000"
assert_between "a stop in the window" "$(cause_us sleeper stopped)" 50000 70000
assert_eq "its cgroup" "$(cells causes cgroup_id comm sleeper cause stopped)" \
	"$(stat -c %i "$CGROUPS/cold")"
assert_consistent
