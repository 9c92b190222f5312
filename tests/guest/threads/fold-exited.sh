# SPDX-License-Identifier: GPL-2.0
# When room runs out, exited threads fold together by name and keep their time.

setting max_threads 64
setting pids $$
verify_stacks
record offcpu workload forker 500 4 10000

assert_near sleep "$(threads sleep comm job)" 5000000 2
assert_between folded_threads "$(status folded_threads)" 436 500
assert_ge "sleep in folded rows" "$(threads sleep pid 0)" 4360000
assert_eq lost_threads "$(status lost_threads)" 0
assert_near "their stacks" "$(folded_sum "$KSTALL/offcpu" '^job;.*do_nanosleep.*\[sleep\] ')" \
	5000000 2
assert_consistent
assert_stacks_exact 500
