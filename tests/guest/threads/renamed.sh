# SPDX-License-Identifier: GPL-2.0
# In the stacks, a thread's time goes to the name that it had then.

record offwake,oncpu workload renamer 50
assert_near "its row, under its last name" "$(threads sleep comm after)" 150000 1
for table in offcpu offwake wall; do
	assert_near "the sleep before, in $table" \
		"$(folded_sum "$KSTALL/$table" '^before;.*\[sleep\]')" 50000 1
	assert_near "the sleep after, in $table" \
		"$(folded_sum "$KSTALL/$table" '^after;.*\[sleep\]')" 100000 1
done
assert_grep '^before;.*\[sleep\];--;' "$KSTALL/offwake"
assert_near "all time before" "$(folded_sum "$KSTALL/wall" '^before;')" 100000 12
assert_near "all time after" "$(folded_sum "$KSTALL/wall" '^after;')" 200000 6
assert_eq lost_names "$(status lost_names)" 0
assert_consistent
