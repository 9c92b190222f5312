# SPDX-License-Identifier: GPL-2.0
# block_io has the submitter even when a worker dispatches.

. /tests/lib/hist.sh

make_disk 5000
# A cgroup's limit leaves it to kblockd to pass the bios on.
trigger block_io keys=comm,cgroup_id:vals=us,queue_us
echo +io >/sys/fs/cgroup/cgroup.subtree_control
make_cgroup limited
echo "$(cat /sys/block/nullb0/dev) riops=20" >/sys/fs/cgroup/limited/io.max
in_cgroup limited workload reader /dev/nullb0 20 >truth
reads="comm: reader .*cgroup_id: +$(stat -c %i /sys/fs/cgroup/limited) "
assert_eq "throttled reads" "$(counted block_io hitcount "$reads")" 20
assert_near "their us" "$(counted block_io us "$reads")" 100000 1
assert_ge "the time held back" "$(truth elapsed_us)" 500000
assert_near "their queue_us" "$(counted block_io queue_us "$reads")" \
	$(($(truth elapsed_us) - 100000)) 1

assert_eq lost_requests "$(status lost_requests)" 0
