# SPDX-License-Identifier: GPL-2.0
# A read-held rwsem has the reader whose release let the waiter in.
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/locks.sh

record locks duel rwsem-read:idle 50 rwsem
# PREEMPT_RT names no reader, so what it has been doing is not known.
assert_holder holder "$(is_realtime && echo unknown || echo sleep)"

# The lock names the last reader to come, who is the first to leave.
two_readers() {
	expect_contenders 3
	enter slow rwsem-read:idle 80
	enter quick rwsem-read:idle 10
	enter waiter rwsem 0
	await_actors
}
record locks two_readers
assert_holder slow unknown
assert_eq "the quick reader's part" "$(total holders total_us holder_comm quick)" 0

start_workload remapper 64
setting collect locks
workload monitor "/proc/$PID/smaps_rollup" 20 >/dev/null
setting collect none
cat "$KSTALL/holders"
waited=$(total locks total_us name mmap_lock)
assert_ge "the wait for mmap_lock" "$waited" 500
assert_between "the monitor's part" "$(total holders total_us holder_comm monitor)" \
	$((waited * 70 / 100)) "$waited"
