# SPDX-License-Identifier: GPL-2.0
# Any other uninterruptible wait is blocked, killable or not.

for state in blocked killable; do
	record offcpu plant "$state" 80
	if is_realtime; then
		# A thread runs the timer, and may have to wait for the CPU.
		assert_between "the planted wait" "$(truth waited_us)" 79200 90000
		assert_near "blocked when $state" "$(threads blocked comm writer)" "$(truth waited_us)" 1
	else
		assert_near "blocked when $state" "$(threads blocked comm writer)" 80000 1
	fi
	assert_eq "sleep + io" "$(threads sleep+io comm writer)" 0
done
assert_consistent
