# SPDX-License-Identifier: GPL-2.0
# fs counts each read, write, open and fsync on ext4, xfs and btrfs, and times fsync.
# needs: tool slow
# kernels: 6.12-amd64

. /tests/lib/hist.sh

make_disk 2000
for fs in ext4 xfs btrfs; do
	modprobe "$fs"
	dd if=/dev/zero of=/dev/nullb0 bs=128k count=1 oflag=direct
	"/usr/sbin/mkfs.$fs" -q /dev/nullb0
	mount -t "$fs" /dev/nullb0 /mnt
	hist fs "$fs" -- sh -c 'workload fsyncer /mnt/file 10; dd if=/mnt/file of=/dev/null bs=4k count=7'
	for expected in read:7 write:10 open:2 sync:10; do
		assert_eq "$fs ${expected%:*}" \
			"$(json ".groups[] | select(.key | test(\"${expected%:*}\")).count")" "${expected#*:}"
	done
	# Each fsync waits for the disk at least once.
	assert_between "$fs time in fsync" "$(json '.groups[] | select(.key | test("sync")).total')" \
		20000 "$(truth elapsed_us)"
	umount /mnt
done
