# SPDX-License-Identifier: GPL-2.0
# Twenty major faults on a 5 ms disk are 100 ms of fault, not io.

make_disk 5000
for collect in offcpu offcpu,faults; do
	record "$collect" workload mapper /dev/nullb0 20
	assert_near "fault with $collect" "$(threads fault comm mapper)" 100000 2
	assert_eq io "$(threads io comm mapper)" 0
	assert_consistent
done
