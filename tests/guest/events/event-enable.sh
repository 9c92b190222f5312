# SPDX-License-Identifier: GPL-2.0
# "enable" puts events in the trace buffer, but none for a wait that began earlier.

workload named earlier 100000 &
usleep 50000
echo 'reason == "sleep"' >"$EVENTS/offcpu/filter"
echo 1 >"$EVENTS/enable"
workload sleeper 5 20000
echo 0 >"$EVENTS/enable"
workload named later 10000
cat "$TRACING/trace" >trace

assert_eq "sleeps of 20 ms" "$(grep ' offcpu: .*comm=sleeper ' trace | grep -Ec ' us=20[01]..\b')" 5
assert_ge "waits for a CPU" "$(grep -c ' runq: .*\bcomm=sleeper ' trace)" 5
assert_ge "slices" "$(grep -c ' slice: .*comm=sleeper ' trace)" 5
assert_no_grep ' offcpu: .*\bcomm=(earlier|later) ' trace
