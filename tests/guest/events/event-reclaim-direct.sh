# SPDX-License-Identifier: GPL-2.0
# With memory full of page cache, huge allocations reclaim and compact as often as vmstat says.
# needs: slow
# kernels: 6.12-amd64

. /tests/lib/hist.sh

modprobe kstall_test
modprobe null_blk gb=2
exec 3</dev/nullb0 # the cache lasts while the disk is open
# Two files that take pages in turn; removing one leaves holes to compact.
head -c 134217728 /dev/zero | tee kept >removed
dd if=/dev/nullb0 of=/dev/null bs=1M count=1000
rm removed
trigger reclaim keys=kind,order
stalls=$(vmstat 'allocstall_.*')
compactions=$(vmstat compact_stall)
plant huge 100

assert_ge "direct episodes" "$(counted reclaim hitcount 'kind: direct .*order: +9 ')" 1
assert_eq "all of them" "$(counted reclaim hitcount 'kind: direct')" \
	$(($(vmstat 'allocstall_.*') - stalls))
# An episode is one zone's, and this machine has two.
compactions=$(($(vmstat compact_stall) - compactions))
assert_ge compact_stall $compactions 1
assert_between "compact episodes" "$(counted reclaim hitcount 'kind: compact .*order: +9 ')" \
	1 $((2 * compactions))
assert_eq "memcg episodes" "$(counted reclaim hitcount 'kind: memcg')" 0
