# SPDX-License-Identifier: GPL-2.0
# 100,000 short processes are all accounted for, at the default sizes.
# needs: slow
# kernels: 6.12-amd64
# timeout: 1800

processes=100000
# Under the checkers, that many would take hours.
if [ "$KERNEL" = debug-amd64 ]; then
	processes=2000
	setting max_threads 512
fi

record offcpu workload forker $processes 8 100000
cat "$KSTALL/snapshot" >snapshot
sed -n '/^\[threads\]/,/^\[stacks\]/p' snapshot | grep -E '^#| job$' >table
assert_eq processes "$(column_sum table threads)" $processes
assert_near "their sleep" "$(column_sum table sleep_ns)" $((processes * 100000 * 1000)) 1
assert_eq lost_threads "$(status lost_threads)" 0
