# SPDX-License-Identifier: GPL-2.0
# Faults under MADV_HUGEPAGE stall in compaction, for most of the time that PSI counts.
# needs: programs slow
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/causes.sh

modprobe null_blk gb=2
exec 3</dev/nullb0 # the cache lasts while the disk is open
# Two files that take pages in turn; removing one leaves holes to compact.
head -c 134217728 /dev/zero | tee kept >removed
dd if=/dev/nullb0 of=/dev/null bs=1M count=1000
rm removed

make_cgroup huge
stalls=$(vmstat compact_stall)
reclaims=$(vmstat allocstall_movable)
# This keeps kcompactd from preempting it, which PSI would count.
record causes in_cgroup huge chrt -f 1 workload huge_toucher 200
assert_ge compact_stall $(($(vmstat compact_stall) - stalls)) 1
assert_cause huge_toucher compaction "$(threads cpu_reclaim+reclaim comm huge_toucher)" 5
# PSI also counts the allocator's next try after each reclaim.  That drains the CPU's free pages
# and may clear a huge one, in up to 200 us on average.
extra=$((200 * ($(vmstat allocstall_movable) - reclaims)))
pressure=$(pressure_us "$CGROUPS/huge/memory.pressure")
assert_between "its part of PSI" "$(cause_us huge_toucher compaction)" \
	$(((pressure - extra) * 80 / 100)) "$pressure"
assert_consistent
