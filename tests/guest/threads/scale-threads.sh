# SPDX-License-Identifier: GPL-2.0
# 10,000 live threads fit the defaults, in 17 MiB.
# kernels: 6.* latest-* !clang-arm64

allow_for_checkers 10

# What the kernel has handed out, whichever allocator it came from.
allocated_kb() {
	awk '/^(VmallocUsed|SUnreclaim|Percpu):/ { kb += $2 } END { print kb }' /proc/meminfo
}

echo 20000 >/proc/sys/kernel/threads-max
! is_realtime || setting max_threads 12288
start_workload crowd 10000
index_names
before=$(allocated_kb)
setting collect offcpu
assert_between "the kernel's growth in KiB" $(($(allocated_kb) - before)) 1 17408
assert_between memory_kb "$(status memory_kb)" 1 $((17408 + $(is_realtime && echo 4096 || echo 0)))
usleep 10000000
setting collect none

grep -E '^#| member$' "$KSTALL/threads" >table
assert_eq rows "$(column_sum table rows)" 10000
assert_near sleep "$(column_sum table sleep)" $((10000 * $(status window_us))) 1
for loss in threads stacks waits; do
	assert_eq lost_$loss "$(status lost_$loss)" 0
done
