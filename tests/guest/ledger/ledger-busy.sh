# SPDX-License-Identifier: GPL-2.0
# With windows opening and closing on four busy CPUs, every figure stays sane.
# machine: smp

workload migrate 100000000 10 0 >/dev/null &
workload pipes 100000000 >/dev/null &
workload forker 100000000 2 20000 >/dev/null &
workload reader /dev/vdb 200000 >/dev/null &
for window in first second; do
	record offcpu,faults usleep 300000
	cat "$KSTALL/snapshot" >$window
done
killall migrate pipes forker reader

assert_consistent first
assert_consistent second
assert_between "a lasting thread's total" "$(threads total pid $!)" 300000 "$(status window_us)"
