# SPDX-License-Identifier: GPL-2.0
# ftrace's own triggers hang on the freeze event.
# kernels: 6.12-* !debug-amd64 !clang-arm64

trap 'echo 1 >"$TRACING/tracing_on"; echo !traceoff >"$EVENTS/freeze/trigger"' EXIT
echo 1 >"$TRACING/events/signal/signal_generate/enable"
echo traceoff >"$EVENTS/freeze/trigger"
echo snapshot:1 >>"$EVENTS/freeze/trigger"
setting freeze_us 100000
setting collect timeline,offcpu
workload scene - stop 50 command >truth
assert_eq "tracing_on, after a short stall" "$(cat "$TRACING/tracing_on")" 1
workload scene - stop 150 command >truth
assert_eq tracing_on "$(cat "$TRACING/tracing_on")" 0
assert_eq "stops in ftrace's snapshot" "$(grep -c 'sig=19 .*comm=culprit' "$TRACING/snapshot")" 2
echo '!snapshot:1' >>"$EVENTS/freeze/trigger"
echo 0 >"$TRACING/snapshot"
