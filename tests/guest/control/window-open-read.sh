# SPDX-License-Identifier: GPL-2.0
# Tables can be read while the window is open, with unfinished waits in them.

# The sleep goes on while the first round is checked.
allow_for_checkers 15
setting collect offcpu
workload sleeper 1 100000000 &
for expected in 1000000 2000000; do
	usleep 1000000
	cat "$KSTALL/threads" >table
	cat "$KSTALL/offcpu" >folded
	assert_near "sleep so far" "$(column_sum table sleep pid $!)" $expected 5
	assert_near "its stack" "$(folded_sum folded '^sleeper;.*do_nanosleep')" $expected 5
done
assert_eq window "$(status window)" open
setting collect none
assert_consistent
