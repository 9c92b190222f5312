# SPDX-License-Identifier: GPL-2.0
# The thread that takes a CPU offline sleeps until the CPU returns, and is blamed for nothing.
# machine: icount2

setting collect offwake
echo 0 >/sys/devices/system/cpu/cpu1/online
usleep 1000000
echo 1 >/sys/devices/system/cpu/cpu1/online
taskset -c 1 workload sleeper 3 1000 >truth
setting collect none

assert_le "migration/1's CPU time" "$(threads cpu comm migration/1)" 100000
assert_ge "its parked time" \
	"$(folded_sum "$KSTALL/offcpu" '^migration/1;.*;_*kthread_parkme;.*\[sleep\] ')" 1000000
assert_consistent
