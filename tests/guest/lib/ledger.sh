# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Assertions about the ledger as a whole.

# What must hold in any window: a thread's buckets add up to its total, which
# fits in the window, and its waits, if collected, add up to its buckets.
assert_consistent() {
	cat "$KSTALL/snapshot" >snapshot
	awk -v window_us="$(value window_us snapshot)" -v names="$BUCKETS" \
		-f /tests/lib/consistent.awk snapshot || fail "the snapshot is inconsistent"
}

# assert_schedstat PID NAME: the waits for a CPU of its threads of that name,
# which were born in the window, agree with the scheduler's account.
assert_schedstat() {
	local task tid

	for task in "/proc/$1/task/"*; do
		tid=${task##*/}
		[ "$(cat "$task/comm")" = "$2" ] || continue
		wait_until is_asleep "$tid" "$2"
		assert_near "runq + preempted of $tid" "$(threads runq+preempted pid "$tid")" \
			"$(awk '{ printf "%.0f", $2 / 1000 }' "$task/schedstat")" 2
	done
	assert_ge "threads named $2" "$(threads rows comm "$2")" 1
}
