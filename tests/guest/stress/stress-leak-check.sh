# SPDX-License-Identifier: GPL-2.0
# The search for leaks, on which the other cases rely, finds a planted one.
# machine: icount2
# kernels: debug-amd64 !rtdebug-amd64

plant leak 5
! sh /tests/lib/leaks.sh >found || fail "no leak was found"
assert_grep plant_leak found
# A stale pointer may have hidden some of the five.
workload forker 20 4 100
echo scan >/sys/kernel/debug/kmemleak
echo clear >/sys/kernel/debug/kmemleak
