# SPDX-License-Identifier: GPL-2.0
# A run that starts in the middle of a swap storm gives its histogram.
# machine: swap
# needs: tool slow
# kernels: 6.12-amd64
# timeout: 900

. /tests/lib/hist.sh

is_swapping() {
	[ "$(vmstat pswpout)" -gt "$before" ] || { sleep 1 && false; }
}

before=$(vmstat pswpout)
workload storm 8 112 1000 >/dev/null &
wait_until is_swapping
hist fault --by comm -d 3
assert_eq "what it had to say" "$(cat truth)" ""
killall storm
assert_ge "the storm's faults" "$(group storm .count)" 100
assert_ge "the slowest, in us" "$(group storm '.buckets[-1].low')" 1000
assert_eq dropped "$(json .dropped)" 0
