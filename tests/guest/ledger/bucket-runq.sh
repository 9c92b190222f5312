# SPDX-License-Identifier: GPL-2.0
# A woken thread that is kept from the CPU for 50 ms has 50 ms of runq.

record offcpu workload starve_woken 50
assert_near runq "$(threads runq comm victim)" 50000 1
assert_le preempted "$(threads preempted comm victim)" 500
assert_near "[runq] stacks" "$(folded_sum "$KSTALL/offcpu" '^victim;.*\[runq\] ')" 50000 1
assert_consistent
