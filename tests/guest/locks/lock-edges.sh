# SPDX-License-Identifier: GPL-2.0
# A wait counts for its part inside the window, and a killed waiter's until it is killed.

. /tests/lib/locks.sh

# Under the checkers, or without expedited grace periods, opening a window would outlast these holds.
slowness=1
! is_realtime || slowness=10
! has_checkers || slowness=30
allow_for_checkers 20
index_names

# open_mid_wait: the window has the last 60 ms or so of a wait of 100 ms.
open_mid_wait() {
	expect_contenders 2
	enter holder mutex:blocked $((100 * slowness))
	enter waiter mutex 0
	usleep 20000
	record locks await_actors
	cat "$KSTALL/locks" "$KSTALL/holders"
	inside=$(threads lock comm waiter)
	assert_between "the ledger's part" "$inside" 20000 $((100000 * slowness - 20000))
	assert_eq waits "$(total locks count caller plant_mutex)" 1
	assert_near "their time" "$(total locks total_us caller plant_mutex)" "$inside" 1
	assert_consistent
}

open_mid_wait
assert_near "the holder of a wait that began unseen" \
	"$(total holders total_us holder_comm unknown)" "$inside" 1

echo 'hist:keys=type' >"$EVENTS/lock/trigger"
open_mid_wait
assert_near "the holders, with the hooks already on" "$(total holders total_us)" "$inside" 1

setting collect locks
expect_contenders 2
enter holder mutex:blocked $((200 * slowness))
enter waiter mutex-killable 0
usleep $((50000 * slowness))
kill -KILL "$PID"
wait
setting collect none
assert_eq "the killed waiter's waits" "$(cells locks count caller plant_mutex_killable)" 1
assert_near "their time" "$(cells locks total_us caller plant_mutex_killable)" $((50000 * slowness + 2000)) 5
assert_near "their holder" "$(total holders blocked holder_comm holder)" $((50000 * slowness + 2000)) 5

# It has left the queue, so the next waiter is alone in it.
record locks duel mutex:idle 30 mutex
assert_eq max_waiters "$(cells locks max_waiters caller plant_mutex)" 1
