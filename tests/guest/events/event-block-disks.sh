# SPDX-License-Identifier: GPL-2.0
# On virtio-blk and NVMe, requests are dd's and have the right size, through splits, merges and flushes.
# machine: smp
# kernels: *-amd64

. /tests/lib/hist.sh

# disk_stat COLUMN
disk_stat() {
	awk -v column="$1" '{ print $column }' "/sys/block/$disk/stat"
}

# check WHAT DD-ARGUMENT...: kstall agrees with the disk's own counts.  Sets WRITES and FLUSHES.
check() {
	local what="$disk, $1" writes sectors flushes

	shift
	trigger block_io "keys=comm,op:vals=bytes if disk == \"$disk\""
	writes=$(disk_stat 5) sectors=$(disk_stat 7) flushes=$(disk_stat 16)
	dd if=/dev/zero of="/dev/$disk" "$@" 2>/dev/null
	WRITES=$(counted block_io hitcount 'comm: dd .*op: write')
	FLUSHES=$(counted block_io hitcount 'comm: dd .*op: flush')
	BYTES=$(counted block_io bytes 'comm: dd ')
	assert_eq "$what: flushes" "$FLUSHES" $(($(disk_stat 16) - flushes))
	# The disk counts a request for a flush as a write, too.
	assert_eq "$what: requests" $((WRITES + FLUSHES)) $(($(disk_stat 5) - writes))
	assert_eq "$what: bytes" "$BYTES" $((($(disk_stat 7) - sectors) * 512))
}

modprobe nvme
trap 'rmmod nvme' EXIT
wait_until test -b /dev/nvme0n1
wait_until dd if=/dev/nvme0n1 of=/dev/null count=1

setups="vdb:none nvme0n1:none"
! grep -q mq-deadline /sys/block/vdb/queue/scheduler || setups="$setups vdb:mq-deadline"
for setup in $setups; do
	disk=${setup%:*}
	queue=/sys/block/$disk/queue
	echo "${setup#*:}" >"$queue/scheduler"
	check direct bs=4k count=100 oflag=direct
	assert_eq "direct writes and bytes" "$WRITES $BYTES" "100 409600"

	check merged bs=4k count=64 conv=fsync
	assert_between "requests for 64 pages" "$WRITES" 1 16
	assert_eq "bytes and flushes" "$BYTES $FLUSHES" "262144 1"

	limit=$(cat "$queue/max_sectors_kb")
	echo 64 >"$queue/max_sectors_kb"
	check split bs=1M count=1 oflag=direct
	echo "$limit" >"$queue/max_sectors_kb"
	assert_eq "pieces and bytes" "$WRITES $BYTES" "16 1048576"
done
assert_eq lost_requests "$(status lost_requests)" 0
