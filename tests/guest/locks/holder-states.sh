# SPDX-License-Identifier: GPL-2.0
# A holder that sleeps, waits for a disk, or is preempted is named with that state.

. /tests/lib/locks.sh

allow_for_checkers 10

make_disk 5000
for lock in mutex rt-mutex rwsem; do
	record locks duel "$lock:idle" 50 "$lock"
	assert_holder holder sleep holder_pid "$HOLDER"
	assert_blocked_at holder "plant_idle"

	record locks duel "$lock:disk" 10 "$lock"
	assert_holder holder io holder_pid "$HOLDER"
	assert_blocked_at holder "plant_disk;.*io_schedule"
done

setting collect locks
expect_contenders 2
enter holder mutex:running 30
renice -n 19 -p "$PID"
enter waiter mutex 0
usleep 500
workload starve_running 400
await_actors
setting collect none
assert_holder holder preempted
