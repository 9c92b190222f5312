# SPDX-License-Identifier: GPL-2.0
# Device-mapper and the disk below it each have dd's writes; a journal's flushes are the journal's.
# machine: smp
# needs: programs
# kernels: 6.12-amd64

. /tests/lib/hist.sh

modprobe dm_mod
# The boundary lies inside the second write of 256 KiB, which therefore is split.
printf '0 600 linear /dev/vdb 0\n600 8000 linear /dev/vdb 9000\n' |
	dmsetup --noudevsync create stacked
trap 'dmsetup --noudevsync remove stacked' EXIT
trigger block_io keys=comm,disk,op:vals=bytes,us
dd if=/dev/zero of=/dev/dm-0 bs=256k count=4 oflag=direct
assert_eq "writes to dm-0" "$(counted block_io hitcount 'comm: dd .*dm-0 .*write')" 4
assert_eq "their bytes" "$(counted block_io bytes 'comm: dd .*dm-0 .*write')" 1048576
assert_ge "their us" "$(counted block_io us 'comm: dd .*dm-0 .*write')" 8000
assert_eq "the bytes below" "$(counted block_io bytes 'comm: dd .*vdb .*write')" 1048576

# Without FUA, a commit block is written between two flushes.
modprobe null_blk gb=1 memory_backed=1 nr_devices=0
mount -t configfs none /mnt
mkdir /mnt/nullb/cached
for option in memory_backed=1 cache_size=16 size=32 fua=0 power=1; do
	[ ! -e "/mnt/nullb/cached/${option%=*}" ] || echo "${option#*=}" >"/mnt/nullb/cached/${option%=*}"
done
disk=$(basename "$(find /dev -name cached -o -name nullb0)")
modprobe ext4
mkdir disk
/usr/sbin/mkfs.ext4 -q -E lazy_itable_init=0 "/dev/$disk"
mount -t ext4 "/dev/$disk" disk
trap 'umount disk; rmdir /mnt/nullb/cached; dmsetup --noudevsync remove stacked' EXIT
sync
trigger block_io "keys=comm,op:vals=bytes if disk == \"$disk\""
read -r _ _ _ _ _ _ sectors _ _ _ _ _ _ _ _ flushes _ <"/sys/block/$disk/stat"
workload fsyncer disk/file 10
read -r _ _ _ _ _ _ sectors_after _ _ _ _ _ _ _ _ flushes_after _ <"/sys/block/$disk/stat"
assert_ge "the journal's flushes" "$(counted block_io hitcount 'comm: jbd2.*flush')" 10
assert_eq "all flushes" "$(counted block_io hitcount flush)" $((flushes_after - flushes))
assert_eq "bytes written" "$(counted block_io bytes write)" $(((sectors_after - sectors) * 512))
assert_eq "the data" "$(counted block_io bytes 'comm: fsyncer .*write')" 40960
