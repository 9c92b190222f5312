# SPDX-License-Identifier: GPL-2.0
# A holder that waits for a slow swap disk inside reclaim is in reclaim.

. /tests/lib/locks.sh

# There the threads of interrupts preempt the holder for longer.
allow_for_checkers 10
hoard_over_slow_swap
record locks duel mutex:reclaim 8 mutex
cat "$KSTALL/holders"
assert_ge "the planted wait" "$(planted_wait)" 50000
assert_near "the holder in reclaim, blocked or running" \
	$(($(total holders reclaim holder_pid "$HOLDER") + $(total holders cpu_reclaim holder_pid "$HOLDER"))) \
	"$(planted_wait)" 10
assert_blocked_at holder 'plant_reclaim;.*try_to_free_mem_cgroup_pages'
