# SPDX-License-Identifier: GPL-2.0
# pids takes a list, with commas or white space.

for name in one two three four; do
	workload named $name 100000000 &
	wait_until is_asleep $! $name
	echo $! >$name
done
setting pids "$(cat one),$(cat two) $(cat three)"
record threads usleep 100000
assert_eq threads "$(threads rows)" 3
assert_eq "rows of the fourth" "$(threads rows comm four)" 0
assert_near sleep "$(threads sleep)" $((3 * $(status window_us))) 1
