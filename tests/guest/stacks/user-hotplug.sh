# SPDX-License-Identifier: GPL-2.0
# A program that starts on a CPU which came online during the run has its DWARF stacks.
# machine: icount2
# needs: tool

. /tests/lib/user.sh

allow_for_checkers 10

echo 0 >/sys/devices/system/cpu/cpu1/online
kstall record -o run --collect offcpu,user -- \
	sh -c 'echo 1 >/sys/devices/system/cpu/cpu1/online; usleep 100000; taskset 2 /programs/pie plain'
fold offcpu
assert_nap pie "$ROOT;main;outer;inner;nap"
