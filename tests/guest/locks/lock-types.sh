# SPDX-License-Identifier: GPL-2.0
# One wait of 50 ms for each type of sleeping lock counts once, as 50 ms, under its name and caller.

. /tests/lib/locks.sh

allow_for_checkers 10

# check TYPE SYMBOL CALLER HOLDER'S-LOCK WAITER'S-LOCK HOLDER
check() {
	local waited

	record locks duel "$4:idle" 50 "$5"
	waited=$(cat "$PLANTS/last_wait_us")
	cat "$KSTALL/locks"
	assert_eq "waits for the $1" "$(cells locks count caller "$3" type "$1")" 1
	assert_staged "the planted wait" "$waited" 50000
	assert_near total_us "$(cells locks total_us caller "$3")" "$waited" 1
	assert_near max_us "$(cells locks max_us caller "$3")" "$waited" 1
	assert_eq max_waiters "$(cells locks max_waiters caller "$3")" 1
	if grep -q '^missing_lock_names:' "$KSTALL/status"; then
		assert_eq name "$(cells locks name caller "$3")" "$3"
	else
		assert_eq name "$(cells locks name caller "$3")" "$2"
	fi
	assert_near "held by $6" "$(total holders total_us type "$1" holder_comm "$6")" \
		"$(total locks total_us type "$1")" 1
	assert_consistent
}

check mutex planted_mutex plant_mutex mutex mutex holder
check "$(type_of rt-mutex)" planted_rt_mutex plant_rt_mutex rt-mutex rt-mutex holder
check rwsem planted_rwsem plant_rwsem rwsem rwsem holder
check rwsem planted_rwsem plant_rwsem_read rwsem rwsem-read holder
check rwsem planted_rwsem plant_rwsem rwsem-read rwsem holder
check semaphore planted_semaphore plant_semaphore semaphore semaphore unknown
check percpu-rwsem planted_percpu_rwsem plant_percpu_rwsem_read percpu-rwsem percpu-rwsem-read unknown

record locks contend mmap-lock:idle 50 2
assert_staged "the wait for mmap_lock" "$(total locks total_us name mmap_lock caller plant_mmap_lock)" 50000

record locks plant uncontended 1000
assert_eq "waits for a free lock" "$(total locks count caller plant_uncontended)" 0
