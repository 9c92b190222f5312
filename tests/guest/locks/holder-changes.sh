# SPDX-License-Identifier: GPL-2.0
# When a lock changes hands during a wait, each holder gets its own part, in its own state.

. /tests/lib/locks.sh

for lock in mutex rt-mutex rwsem; do
	setting collect locks
	expect_contenders 4
	enter first "$lock:idle" 30
	enter second "$lock:blocked" 70
	enter waiter "$lock" 0
	echo 0 >"$PLANTS/contenders"
	await_actors
	setting collect none

	cat "$KSTALL/holders"
	# Two wait for the first holder, and the second of them also while the queue forms.
	assert_between "first, asleep" "$(total holders sleep holder_comm first)" 59500 61000
	assert_near "second, blocked" "$(total holders blocked holder_comm second)" 70000 1
	assert_eq "second, asleep" "$(total holders sleep holder_comm second)" 0
	assert_near "all holders" "$(total holders total_us type "$(type_of "$lock")")" "$(planted_wait)" 1
done
