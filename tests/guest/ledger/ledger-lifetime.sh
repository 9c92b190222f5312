# SPDX-License-Identifier: GPL-2.0
# A thread's buckets add up to its lifetime, as its parent timed it.

allow_for_checkers 5

record offcpu workload lifetimes 3
assert_eq children "$(grep -c ^child: truth)" 3
grep ^child: truth >children
# shellcheck disable=SC2086 # to join the words
every_bucket=$(printf '%s+' $BUCKETS)
while read -r _ pid lifetime; do
	assert_near "the buckets of $pid" "$(threads "${every_bucket%+}" pid "$pid")" "$lifetime" 1
	assert_near "its total" "$(threads total pid "$pid")" "$lifetime" 1
done <children
assert_consistent
assert_no_grep swapper "$KSTALL/threads"
