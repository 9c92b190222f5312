# SPDX-License-Identifier: GPL-2.0
# Waits under min_us lose their stack and keep their time.

allow_for_checkers 10

setting min_us 5000
setting collect offcpu
workload sleeper 50 1000 >truth
workload named long 20000
setting collect none

cat "$KSTALL/offcpu" >folded
assert_near "short sleeps" "$(folded_sum folded '^sleeper;\[short\];\[sleep\] ')" \
	"$(truth sleep_us)" 2
assert_no_grep '^sleeper;.*nanosleep' folded
assert_near "the long sleep" "$(folded_sum folded '^long;.*do_nanosleep.*\[sleep\] ')" 20000 1
assert_consistent
