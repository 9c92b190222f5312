# SPDX-License-Identifier: GPL-2.0
# A program that starts on a CPU which came online during the run has its DWARF stacks.
# machine: icount2
# needs: tool

. /tests/lib/user.sh

allow_for_checkers 10

echo 0 >/sys/devices/system/cpu/cpu1/online
cat >late <<-'END'
	echo 1 >/sys/devices/system/cpu/cpu1/online
	# The tool has a ring for each CPU that it knows of.
	until [ "$(grep -c perf_event "/proc/$PPID/maps")" -eq 2 ]; do usleep 20000; done
	usleep 20000
	taskset 2 /programs/pie plain
END
kstall record -o run --collect offcpu,user -- sh late
fold offcpu
assert_nap pie "$ROOT;main;outer;inner;nap"
