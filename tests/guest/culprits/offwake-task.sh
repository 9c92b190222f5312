# SPDX-License-Identifier: GPL-2.0
# The waker's stack lies on the sleeper's, leaf first, and off-wake time adds up to off-CPU time.

record offcpu,offwake workload futex 100
assert_near "the wait, with its waker" "$(folded_sum "$KSTALL/offwake" \
	'^victim;.*;futex_wait.*;\[futex\];--;.*futex_wake;.*sys_futex;.*;futex [0-9]+$')" 100000 1
assert_near "all of the victim's waits" "$(folded_sum "$KSTALL/offwake" '^victim;')" \
	"$(folded_sum "$KSTALL/offcpu" '^victim;')" 1
assert_no_grep 'kst_|__traceiter' "$KSTALL/offwake"
