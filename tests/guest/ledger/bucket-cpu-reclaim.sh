# SPDX-License-Identifier: GPL-2.0
# Dropping a cgroup's clean pages is cpu_reclaim.

make_disk 10
make_cgroup cache
exec 3</dev/nullb0 # the cache lasts while the disk is open
in_cgroup cache dd if=/dev/nullb0 of=/dev/null bs=1M count=128

record threads workload writer /sys/fs/cgroup/cache/memory.reclaim 100M
assert_near cpu_reclaim "$(threads cpu_reclaim comm writer)" "$(truth cpu_us)" 5
assert_consistent
