# SPDX-License-Identifier: GPL-2.0
# A thread that never runs in the window shows the whole window, with its stack.

workload sleeper 1 1000000000 &
sleeper=$!
modprobe kstall_test
plant killable 100000 &
wait_until is_asleep $sleeper sleeper
usleep 100000

record offcpu usleep 500000
window=$(status window_us)
assert_near window_us "$window" 500000 5
assert_near sleep "$(threads sleep pid $sleeper)" "$window" 1
assert_eq cpu "$(threads cpu pid $sleeper)" 0
assert_near "the sleeper's stack" \
	"$(folded_sum "$KSTALL/offcpu" '^sleeper;.*;do_nanosleep;.*\[sleep\] ')" "$window" 1
assert_near "the blocked thread's stack" \
	"$(folded_sum "$KSTALL/offcpu" '^writer;.*;plant_write.*\[blocked\] ')" "$window" 1
assert_consistent
