# SPDX-License-Identifier: GPL-2.0
# Sampling, and the timing of faults, resume on a CPU that comes back online.
# machine: icount2
# kernels: *

allow_for_checkers 10

setting collect oncpu
echo 0 >/sys/devices/system/cpu/cpu1/online
echo 1 >/sys/devices/system/cpu/cpu1/online
usleep 100000 # until the other CPU, which shares the clock, has finished with that
taskset -c 1 workload spinner 100
setting collect none
assert_near weight $(($(folded_sum "$KSTALL/oncpu" '^spinner;') / 1000)) \
	"$(threads cpu comm spinner)" 10
assert_eq "CPUs without a counter" "$(status lost_sample_cpus)" 0

# Making a software counter takes the hotplug lock.
setting collect faults
echo 0 >/sys/devices/system/cpu/cpu1/online
echo 1 >/sys/devices/system/cpu/cpu1/online
! is_realtime || usleep 100000 # a worker makes the counter, after a grace period
taskset -c 1 workload toucher 16 >truth
setting collect none
assert_ge cpu_fault "$(threads cpu_fault comm toucher)" "$(threads cpu comm toucher)"
assert_eq "CPUs without a fault counter" "$(status lost_fault_cpus)" 0
