# SPDX-License-Identifier: GPL-2.0
# Waiting for a slow swap disk inside reclaim is reclaim, not io.
# kernels: 6.* latest-* !clang-arm64

hoard_over_slow_swap

record offcpu workload writer /sys/fs/cgroup/hoard/memory.reclaim 8M
assert_ge "the planted wait" "$(truth waited_us)" 50000
allow_for_checkers 40
assert_near reclaim "$(threads reclaim comm writer)" "$(truth waited_us)" 2
assert_eq io "$(threads io comm writer)" 0
assert_consistent
