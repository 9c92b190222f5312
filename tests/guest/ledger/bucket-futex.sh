# SPDX-License-Identifier: GPL-2.0
# A futex wait is futex, not sleep.

record offcpu workload futex 100
assert_near futex "$(threads futex comm victim)" "$(truth victim_us)" 1
assert_near "the planted wait" "$(truth victim_us)" 100000 1
assert_eq sleep "$(threads sleep comm victim)" 0
assert_consistent
