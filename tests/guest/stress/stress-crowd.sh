# SPDX-License-Identifier: GPL-2.0
# Thousands of blocked threads, every event of the kernel, and an OOM kill.
# machine: icount2
# kernels: debug-amd64 nmi-arm64

. /tests/lib/stress.sh

threads=$(amount 300 10000)
echo 20000 >/proc/sys/kernel/threads-max
! is_realtime || setting max_threads 12288
setting sample_hz "$SAMPLE_HZ"
setting functions futex_wait
echo 1 >"$EVENTS/enable"
setting collect all,timeline
start_workload crowd "$threads"
assert_eq "members" "$(threads rows comm member)" "$threads"

pest_hotplug
# Enabling all of the debug kernel's events takes minutes.
others=$TRACING/events
! has_checkers || others=$others/$(amount sched .)
echo 1 >"$others/enable"
usleep 20000
echo 0 >"$others/enable"
echo 1 >"$EVENTS/enable"

setting collect all,timeline
make_doomed_cgroup
pest_oom || fail "the OOM killer did not strike"
assert_eq "members in the second window" "$(threads rows comm member)" "$threads"
alive=$(threads total comm member)
kill -KILL "$PID"
wait
setting collect none
# A large crowd leaves little room, so its dead are folded.
sed -n '/^\[threads\]/,/^\[/{/^\[/!p}' "$KSTALL/snapshot" >rows
assert_eq "dead members, listed or folded" "$(column_sum rows threads comm member)" "$threads"
assert_ge "their time" "$(threads total comm member)" "$alive"
assert_consistent
