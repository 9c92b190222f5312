# SPDX-License-Identifier: GPL-2.0
# Deadline and real-time bandwidth are limits; a real-time thread that outranks another is not.

. /tests/lib/causes.sh

held_us() {
	echo $(($(truth elapsed_us) - $(truth cpu_us)))
}

record causes workload deadline 55
assert_ge "the time held" "$(held_us)" 150000
assert_cause deadline rt_limit "$(held_us)" 5

record causes workload starve_running 50
assert_eq "rt_limit under a higher priority" "$(total causes total_us cause rt_limit)" 0

runtime=$(cat /proc/sys/kernel/sched_rt_runtime_us)
trap 'echo "$runtime" >/proc/sys/kernel/sched_rt_runtime_us' EXIT
echo 500000 >/proc/sys/kernel/sched_rt_runtime_us
# Newer kernels make room for ordinary threads only if some are waiting.
workload spinners 1 5000 >/dev/null &
record causes workload realtime 1100
kill $!
assert_ge "the time held" "$(held_us)" 30000
assert_cause realtime rt_limit "$(held_us)" 5
assert_eq "the ordinary thread's" "$(cause_us spinners rt_limit)" 0
assert_consistent
