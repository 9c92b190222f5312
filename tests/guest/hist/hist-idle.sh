# SPDX-License-Identifier: GPL-2.0
# runqlen samples an idle CPU at the full rate, though perf sees no tick there.
# needs: tool
# kernels: 6.1-amd64 6.12-* latest-*

. /tests/lib/hist.sh

limit=/proc/sys/kernel/perf_event_max_sample_rate
was=$(cat $limit)
trap 'echo "$was" >$limit' EXIT
for rate in "$was" 2000; do
	echo "$rate" >$limit
	hist runqlen -d 3
	assert_near "samples under a limit of $rate" "$(json .count)" 2991 2
done

# At one sample a tick, perf stops the clock before the module hears of it.
echo 10 >$limit
hist runqlen -d 0.5
assert_grep 'perf stopped the sampling' truth
