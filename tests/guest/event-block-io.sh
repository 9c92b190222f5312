# SPDX-License-Identifier: GPL-2.0
# block_io has the device's time, the time before it, and the submitter even when a worker dispatches.

. /tests/lib/hist.sh

make_disk 5000
trigger block_io 'keys=comm,disk,op:vals=us,queue_us if disk == "nullb0"'
workload reader /dev/nullb0 20 >truth
reads='comm: reader .*op: read'
assert_eq reads "$(counted block_io hitcount "$reads")" 20
assert_near "their us" "$(counted block_io us "$reads")" 100000 1
assert_le "their queue_us" "$(counted block_io queue_us "$reads")" 500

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

# zRAM has no requests.
modprobe zram
trap 'rmmod zram' EXIT
echo 16M >/sys/block/zram0/disksize
trigger block_io keys=comm,disk,op:vals=bytes
dd if=/dev/zero of=/dev/zram0 bs=4k count=100 oflag=direct
assert_eq "writes to zram" "$(counted block_io hitcount 'comm: dd .*disk: zram0 .*op: write')" 100
assert_eq "their bytes" "$(counted block_io bytes 'disk: zram0')" 409600
assert_eq lost_requests "$(status lost_requests)" 0
