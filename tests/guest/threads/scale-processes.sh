# SPDX-License-Identifier: GPL-2.0
# At the default sizes, 500,000 short processes are all accounted for, and leave room for a newcomer.
# needs: slow
# kernels: 6.12-amd64
# timeout: 3600
. /tests/lib/churn.sh

processes=500000
# Under the checkers, that many would take hours.
if [ "$KERNEL" = debug-amd64 ]; then
	processes=2000
	setting max_threads 512
fi

setting collect all
workload swarm $processes
assert_newcomers_served
sed -n '/^\[threads\]/,/^\[stacks\]/p' snapshot | grep -E '^#| job$' >table
assert_eq processes "$(column_sum table threads)" $processes
assert_between "their sleep" "$(column_sum table sleep_ns)" \
	$((processes * 80000)) $((processes * 160000))
assert_eq lost_threads "$(status lost_threads)" 0
