# SPDX-License-Identifier: GPL-2.0
# Any other uninterruptible wait is blocked, killable or not.

for state in blocked killable; do
	record offcpu plant "$state" 80
	assert_near "blocked when $state" "$(threads blocked comm writer)" 80000 1
	assert_eq "sleep + io" "$(threads sleep+io comm writer)" 0
done
assert_consistent
