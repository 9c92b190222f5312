# SPDX-License-Identifier: GPL-2.0
# Waiting for a spinning lock is cpu_spin; holding it is cpu.
# machine: smp

# On PREEMPT_RT only the first waiter for an rwlock spins, and the others sleep.
is_realtime && waits=cpu_spin+lock+runq || waits=cpu_spin
record threads contend rwlock 300 3
assert_near "cpu_spin for an rwlock" "$(threads "$waits" comm contender)" \
	"$(truth total_wait_us)" 10
assert_ge cpu "$(threads cpu comm contender)" 850000

# The kernel does not report a spinlock's first waiter.
record threads contend spinlock 300 3
assert_between "cpu_spin for a spinlock" "$(threads cpu_spin comm contender)" \
	$(($(truth last_wait_us) * 90 / 100)) $(($(truth total_wait_us) * 110 / 100))
assert_consistent
