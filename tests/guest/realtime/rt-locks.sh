# SPDX-License-Identifier: GPL-2.0
# A spinlock that sleeps has a holder, which inherits its waiter's priority.
# kernels: rt-amd64 rtdebug-amd64 clang-arm64
# needs: programs

. /tests/lib/locks.sh

for lock in rt-spinlock rwlock; do
	setting freeze_us 10000
	setting freeze_causes kernel_lock
	setting collect locks,offcpu,timeline
	expect_contenders 2
	enter holder $lock 50
	chrt -f 50 sh -c "printf waiter >/proc/self/comm; echo $lock 0 >$PLANTS/plant"
	await_actors
	cat "$KSTALL/path"
	assert_grep '^[0-9]+ [0-9]+ cpu work - 0 - holder \[boosted\]$' "$KSTALL/path"
	assert_grep '^# The first step kept waiter .* kernel_lock planted_r' "$KSTALL/path"
	setting collect none
	cat "$KSTALL/locks"
	assert_near "the wait" "$(total locks total_us type "rt-${lock#rt-}" caller "plant_$(echo $lock | tr - _)")" \
		"$(planted_wait)" 2
	assert_holder holder cpu
done
