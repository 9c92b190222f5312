# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Assertions about the ledger as a whole.

# assert_consistent [SNAPSHOT]: what must hold in any window.
# A thread's buckets add up to its total, which
# fits in the window, and its waits and its causes, if collected, add up to its buckets.
assert_consistent() {
	cat "${1:-$KSTALL/snapshot}" >snapshot
	awk -v window_us="$(value window_us snapshot)" -v names="$BUCKETS" \
		-f /tests/lib/consistent.awk snapshot || fail "the snapshot is inconsistent"
}

# run_delay PID NAME: the scheduler's account of how long the threads of that
# name have waited for a CPU, once they have all gone to sleep.
run_delay() {
	local task

	for task in "/proc/$1/task/"*; do
		[ "$(cat "$task/comm")" = "$2" ] || continue
		wait_until is_asleep "${task##*/}" "$2"
		cat "$task/schedstat"
	done | awk '{ ns += $2 } END { printf "%.0f\n", ns / 1000 }'
}

# without_features NAME...: turns off those of the scheduler's that are on, until the case ends.
without_features() {
	local name

	FEATURES=/sys/kernel/debug/sched/features TURNED_OFF=''
	trap 'for name in $TURNED_OFF; do echo "$name" >$FEATURES; done' EXIT
	for name; do
		grep -qsw "$name" $FEATURES || continue
		echo "NO_$name" >$FEATURES
		TURNED_OFF="$TURNED_OFF $name"
	done
}

# assert_schedstat PID NAME: for threads that were born in the window.
# The ledger counts from the waker's call and schedstat from the enqueue. On icount2,
# the other CPU's whole turn can fall between the two.
assert_schedstat() {
	local expected least=98 most=102

	[ "$MACHINE" != icount2 ] || least=95 most=110
	expected=$(run_delay "$@")
	assert_between "runq + preempted" "$(threads runq+preempted comm "$2")" \
		$((expected * least / 100)) $((expected * most / 100))
}
