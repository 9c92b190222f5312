# SPDX-License-Identifier: GPL-2.0
# An id that an event may have carried, or that an open table is yet to show, keeps its meaning.

# ids_changed: how many do so while the depot overflows.
ids_changed() {
	plant deep 1 >truth
	cat "$KSTALL/stacks" >before
	plant varied 500 >truth
	usleep 100000
	cat "$KSTALL/stacks" >after
	grep -cvxFf after before || true
}

setting max_stacks 128
setting collect offcpu
assert_ge "ids that change otherwise" "$(ids_changed)" 1

setting collect offcpu
assert_eq "ids that change under a reader" "$(ids_changed 3<"$KSTALL/offcpu")" 0

setting collect offcpu
echo 1 >"$EVENTS/offcpu/enable"
echo 0 >"$EVENTS/offcpu/enable"
assert_eq "ids that change after an event" "$(ids_changed)" 0
assert_ge lost_stacks "$(status lost_stacks)" 300
