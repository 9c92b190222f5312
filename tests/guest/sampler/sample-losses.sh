# SPDX-License-Identifier: GPL-2.0
# Samples that find no room keep their weight, and throttling is counted.
# kernels: *

LIMIT=/proc/sys/kernel/perf_event_max_sample_rate

reload max_stacks=16 max_threads=16 sample_event=cpu-clock sample_hz=10000
record oncpu workload toucher 64
assert_ge "lost stacks" "$(status lost_stacks)" 1
assert_grep '^toucher;\[lost\] |^\[lost\];\[lost\] ' "$KSTALL/oncpu"
assert_near weight $(($(folded_sum "$KSTALL/oncpu" .) / 1000)) "$(status window_us)" 2
assert_eq throttles "$(status lost_throttles)" 0

usual=$(cat $LIMIT)
echo 1000 >$LIMIT
record oncpu workload spinner 100
echo "$usual" >$LIMIT
assert_ge throttles "$(status lost_throttles)" 20
