# SPDX-License-Identifier: GPL-2.0
# Load and unload under load, with everything on.
# machine: icount2
# kernels: debug-amd64 nmi-arm64

. /tests/lib/stress.sh

# Waiting for RCU and reading the tables take most of a cycle, so only some cycles do so in full.
THOROUGH_EVERY=20

cycles=$(amount 12 1000)
make_disk 100
rmmod kstall
start_pests 1 forks switches disk locks

for cycle in $(seq "$cycles"); do
	quick=$((cycle % THOROUGH_EVERY != 1))
	echo "$quick" >/sys/kernel/rcu_expedited
	load_module collect=all,timeline functions=vfs_read
	echo 1 >"$EVENTS/enable"
	usleep 3000
	echo 0 >"$EVENTS/enable"
	setting collect none
	[ "$quick" = 1 ] || assert_ge "samples in cycle $cycle" "$(samples count)" 1
	wait_until rmmod kstall 2>/dev/null
	echo >>cycles
done
echo 0 >/sys/kernel/rcu_expedited

stop_pests
assert_eq cycles "$(wc -l <cycles)" "$cycles"
load_module
assert_still_right
