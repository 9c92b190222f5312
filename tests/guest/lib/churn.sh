# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What a thread that comes late to a crowded window must still get.

. /tests/lib/locks.sh

# assert_newcomers_served: in an open window of "all", which it closes.
assert_newcomers_served() {
	local chain waited

	usleep 300000
	workload futex 100 >truth
	waited=$(truth victim_us)
	workload starve_running 100 >truth
	duel mutex:idle 50 mutex
	workload chain 50000 >truth
	setting collect none

	chain="workload\+$(truth root);workload\+$(truth outer);(workload\+0x[0-9a-f]+;)+"
	assert_near "a newcomer's stacks" \
		"$(folded_sum "$KSTALL/offcpu" "^chain;.*$chain.*nanosleep.*sleep")" 50000 1
	assert_near "its waker" "$(folded_sum "$KSTALL/offwake" \
		'^victim;.*;futex_wait.*;--;.*futex_wake;.*;futex [0-9]+$')" "$waited" 2
	assert_between "its futex" "$(total futexes total_us waker_comm futex)" 98000 "$waited"
	assert_near "its preemptor" \
		"$(total preemptors total_us comm victim by_comm starve_running)" 100000 2
	assert_holder holder sleep
	assert_consistent
}
