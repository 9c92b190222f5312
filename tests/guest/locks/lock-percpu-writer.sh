# SPDX-License-Identifier: GPL-2.0
# A percpu-rwsem's writer waits for a lock also when readers have it, though no tracepoint says so.

. /tests/lib/locks.sh

# The writer first waits for a grace period, which is not the readers' doing.
echo 1 >/sys/kernel/rcu_expedited
trap 'echo 0 >/sys/kernel/rcu_expedited' EXIT
# PREEMPT_RT expedites none.
is_realtime && near=12 || near=2
allow_for_checkers 5

record threads duel percpu-rwsem-read:idle 200 percpu-rwsem
assert_near lock "$(threads lock comm waiter)" 200000 "$near"

echo 'hist:keys=comm,type,caller_name:vals=us' >"$EVENTS/lock/trigger"
record locks duel percpu-rwsem-read:idle 200 percpu-rwsem
assert_near lock "$(threads lock comm waiter)" 200000 "$near"
assert_near "the table" "$(total locks total_us type percpu-rwsem caller plant_percpu_rwsem)" \
	200000 "$near"
assert_near "the event" "$(hist_sum "$EVENTS/lock/hist" us 'waiter.*percpu-rwsem.*plant_percpu')" \
	200000 "$near"
assert_consistent
: >"$EVENTS/lock/trigger"

# Either side, asleep before the window opens, and woken inside it.
for sides in 'percpu-rwsem-read percpu-rwsem' 'percpu-rwsem percpu-rwsem-read'; do
	expect_contenders 2
	enter holder "${sides% *}:idle" 1000
	usleep 100000
	enter waiter "${sides#* }" 0
	usleep 100000
	record locks await_actors
	assert_ge "an older wait" "$(threads lock comm waiter)" 500000
	assert_near "in the table" "$(total locks total_us type percpu-rwsem)" \
		"$(threads lock comm waiter)" 1
done
