# SPDX-License-Identifier: GPL-2.0
# Waiting for a sleeping lock is lock; the holder's own sleep is not.

for lock in mutex rwsem; do
	record offcpu contend "$lock" 50 3
	assert_ge "the planted wait" "$(truth total_wait_us)" 150000
	assert_near "lock for a $lock" "$(threads lock comm contender)" "$(truth total_wait_us)" 1
	assert_near "its stack" "$(folded_sum "$KSTALL/offcpu" "plant_$lock.*\[lock\] ")" \
		"$(truth total_wait_us)" 1
	assert_consistent
done
