# SPDX-License-Identifier: GPL-2.0
# 100,000 live threads add up with the default settings, and memory follows their number.
# machine: large
# kernels: 6.12-amd64 !debug-amd64
# needs: slow
# timeout: 1500

echo 200000 | tee /proc/sys/kernel/threads-max /proc/sys/kernel/pid_max >/dev/null
echo 300000 >/proc/sys/vm/max_map_count

# Born while the hooks are attached.
echo 1 >"$EVENTS/runq/enable"
echo 0 >"$TRACING/tracing_on"
trap 'echo 1 >"$TRACING/tracing_on"' EXIT
few=$(status memory_kb)
start_workload crowd 100000
assert_eq lost_untracked "$(status lost_untracked)" 0
assert_le "memory_kb with few threads" "$few" 5120
assert_between "the bytes for a thread" $((($(status memory_kb) - few) * 1024 / 100000)) 256 384
setting pids "$PID"

for hooks in old new; do
	record threads usleep 1000000
	assert_eq "the windows slept, with $hooks hooks" \
		$((($(threads sleep) + 500000) / $(status window_us))) 100001
	assert_eq lost_untracked "$(status lost_untracked)" 0
	echo 0 >"$EVENTS/runq/enable"
done
