# SPDX-License-Identifier: GPL-2.0
# A pause for dirty pages is named with its disk and its writer.
# needs: programs

. /tests/lib/causes.sh

make_ext4 20000
: >/mnt/file
ratio=$(cat /proc/sys/vm/dirty_ratio)
trap 'echo "$ratio" >/proc/sys/vm/dirty_ratio' EXIT
echo 1048576 >/proc/sys/vm/dirty_bytes
record causes,offcpu sh -c 'dd if=/dev/zero of=/mnt/big bs=64k count=256 2>/dev/null &
	workload writer /mnt/file few; wait'
assert_ge "the pauses" "$(cause_us dd dirty)" 20000
assert_cause dd dirty "$(folded_sum "$KSTALL/offcpu" '^dd;.*balance_dirty_pages.*\[io\] ')" 1 object nullb0
assert_eq "the first dirtier" "$(cells dirtiers comm disk nullb0 | sed -n 1p)" dd
assert_near "its bytes" "$(total dirtiers bytes comm dd)" 16777216 2
assert_consistent
