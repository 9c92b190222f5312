# SPDX-License-Identifier: GPL-2.0
# A kernel without perf, kprobes, cgroups or hist triggers loses only what needs them, and says so.
# kernels: minimal-arm64
# needs: tool slow

# refused SETTING VALUE OPTION
refused() {
	assert_fails setting "$1" "$2"
	status last_error >cause
	assert_grep "$3" cause
}

record all workload sleeper 10 20000
assert_eq collect "$(status collect)" threads,offcpu,offwake,locks,causes,user
assert_near sleep "$(folded_sum "$KSTALL/offcpu" '^sleeper;.*nanosleep.*\[sleep\]')" 200000 1
assert_consistent
record locks contend mutex 10 2
assert_near "a mutex" "$(column_sum "$KSTALL/locks" total_us caller plant_mutex)" \
	"$(truth total_wait_us)" 10

refused collect oncpu CONFIG_PERF_EVENTS
refused collect faults CONFIG_PERF_EVENTS
refused functions vfs_read CONFIG_KRETPROBES
refused cgroup / CONFIG_CGROUPS
assert_fails sh -c "echo 1 >$EVENTS/sample/enable"
echo 1 >"$EVENTS/offcpu/enable"
workload sleeper 1 1000
assert_grep 'comm=sleeper .*reason=sleep' "$TRACING/trace"
echo 0 >"$EVENTS/offcpu/enable"

kstall doctor >advice || true
for option in PERF_EVENTS KRETPROBES CGROUPS HIST_TRIGGERS KALLSYMS_ALL; do
	assert_grep "^missing_.*CONFIG_$option" "$KSTALL/status"
	assert_grep "CONFIG_$option" advice
done
kstall why -o run.kstall -- workload sleeper 10 20000
kstall flame run.kstall --kind offcpu --folded >folded
assert_near "the tool's sleep" "$(folded_sum folded '\[sleep\]')" 200000 1
