# SPDX-License-Identifier: GPL-2.0
# block_io has the device's time and the time before it, for requests and for bios.
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/hist.sh

make_disk 5000
trigger block_io 'keys=comm,disk,op:vals=us,queue_us if disk == "nullb0"'
workload reader /dev/nullb0 20 >truth
reads='comm: reader .*op: read'
assert_eq reads "$(counted block_io hitcount "$reads")" 20
assert_near "their us" "$(counted block_io us "$reads")" 100000 1
assert_le "their queue_us" "$(counted block_io queue_us "$reads")" 500

# zRAM has no requests.
modprobe zram
trap 'rmmod zram' EXIT
echo 16M >/sys/block/zram0/disksize
trigger block_io keys=comm,disk,op:vals=bytes
dd if=/dev/zero of=/dev/zram0 bs=4k count=100 oflag=direct
assert_eq "writes to zram" "$(counted block_io hitcount 'comm: dd .*disk: zram0 .*op: write')" 100
assert_eq "their bytes" "$(counted block_io bytes 'disk: zram0')" 409600
assert_eq lost_requests "$(status lost_requests)" 0
