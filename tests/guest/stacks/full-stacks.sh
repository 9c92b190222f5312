# SPDX-License-Identifier: GPL-2.0
# A full stack table loses stacks, never time, and says so.

modprobe kstall_test
setting max_stacks 16
setting pids $$
setting collect offcpu
for depth in $(seq 30); do
	plant deep "$depth" >/dev/null
done
setting collect none

cat "$KSTALL/offcpu" >folded
assert_near blocked "$(threads blocked comm writer)" 1500000 1
assert_near "all stacks" "$(folded_sum folded '^writer;.*\[blocked\] ')" 1500000 1
assert_ge "time under [lost]" "$(folded_sum folded '^writer;\[lost\];\[blocked\] ')" 700000
assert_ge "lost_stacks + lost_waits" $(($(status lost_stacks) + $(status lost_waits))) 14
assert_consistent
