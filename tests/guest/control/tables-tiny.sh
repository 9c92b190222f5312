# SPDX-License-Identifier: GPL-2.0
# With tables far too small for all that is collected, kept and lost time still equal the ledger.

work() {
	workload forker 60 30 2000
	contend mutex 2 20
	plant varied 100
}

setting max_threads 16
setting max_stacks 16
record all work

assert_ge lost_threads "$(status lost_threads)" 1
assert_ge lost_stacks "$(status lost_stacks)" 1
assert_consistent
off_cpu=$(($(threads total) - $(threads cpu+cpu_fault+cpu_reclaim+cpu_spin)))
assert_near "the time in offcpu" "$(folded_sum "$KSTALL/offcpu" .)" $off_cpu 1
assert_near "the time in offwake" "$(folded_sum "$KSTALL/offwake" .)" $off_cpu 1
assert_near "the time in wall" "$(folded_sum "$KSTALL/wall" .)" "$(threads total)" 1
assert_ge "the time under [lost]" "$(folded_sum "$KSTALL/offcpu" '\[lost\]')" 1
