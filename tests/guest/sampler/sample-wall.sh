# SPDX-License-Identifier: GPL-2.0
# The wall table has each thread's waits, and its samples scaled to its CPU time.
# kernels: *

allow_for_checkers 5

work() {
	# After an idle spell, perf's next period can be ten times too long.
	workload spinner 30
	workload counted 300000000 0
	workload sleeper 5 20000
}

record offcpu,oncpu work
cp "$KSTALL/wall" wall
assert_near "the loop's user time" "$(folded_sum wall '^counted;\[user\] ')" 300000 2
assert_near "the sleeper's sleep" "$(folded_sum wall '^sleeper;.*;\[sleep\] ')" 100000 1
assert_near "all time" "$(folded_sum wall .)" "$(threads total)" 1
assert_no_grep '^\[idle\]' wall
assert_grep '^\[idle\];.*do_idle' "$KSTALL/oncpu"
assert_le "idle under [irqs-off]" "$(share '^\[idle\];.*irqs-off' "$KSTALL/oncpu")" 19

setting pids $$
record oncpu work
assert_no_grep '^\[idle\]' "$KSTALL/oncpu"

record oncpu workload pipes 1000
assert_le "stack walks at switches" "$(status unwinds)" 100
