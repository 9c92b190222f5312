# SPDX-License-Identifier: GPL-2.0
# A request that the device completes in parts, and that is requeued in between, is one event.
# kernels: 6.1-amd64 6.12-amd64 latest-amd64

. /tests/lib/hist.sh

find_disk() {
	disk=$(basename /sys/bus/pseudo/drivers/scsi_debug/adapter0/host*/target*/*/block/*)
	dd if="/dev/$disk" of=/dev/null count=1 2>/dev/null
}

modprobe sd_mod
modprobe scsi_debug dev_size_mb=8 ndelay=2000000
requeue=$TRACING/events/block/block_rq_requeue
trap ': >"$requeue/trigger"; wait_until rmmod scsi_debug' EXIT
wait_until find_disk

# Every other read transfers half of what it was asked for.
echo 0x100 >/sys/bus/pseudo/drivers/scsi_debug/opts
echo 2 >/sys/bus/pseudo/drivers/scsi_debug/every_nth
echo hist:keys=dev >"$requeue/trigger"
trigger block_io keys=comm,op,bytes:vals=us
dd if="/dev/$disk" of=/dev/null bs=16k count=20 iflag=direct

requeues=$(hist_sum "$requeue/hist" hitcount .)
assert_ge requeues "$requeues" 10
assert_eq "whole reads" "$(counted block_io hitcount 'comm: dd .*op: read .*bytes: +16384')" 20
assert_eq "all events" "$(counted block_io hitcount .)" 20
assert_ge "their us" "$(counted block_io us .)" $(((20 + requeues) * 2000))
