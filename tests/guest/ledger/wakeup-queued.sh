# SPDX-License-Identifier: GPL-2.0
# A thread waits for a CPU from when its waker lets it go, not from when that CPU hears of it.
# machine: icount2

. /tests/lib/locks.sh

allow_for_checkers 40

modprobe kstall_test
for collect in threads offwake; do
	setting collect $collect
	taskset -c 1 workload writer "$PLANTS/plant" 'await-call 0' >/dev/null &
	wait_until grep -q '(writer) D ' /proc/$!/stat
	taskset -c 0 sh -c "usleep 10000; echo call-masked 20 >$PLANTS/plant"
	wait
	setting collect none
	assert_between "runq, with $collect" "$(threads runq pid $!)" 19000 26000
	assert_consistent
done
assert_between "behind the idle CPU" "$(total preemptors total_us pid $! by_comm '[idle]')" \
	19000 26000
