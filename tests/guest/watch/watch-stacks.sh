# SPDX-License-Identifier: GPL-2.0
# A long watch does not run out of room for stacks, and leaves those of a closed window alone.
# needs: tool
# timeout: 150
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/watch.sh

setting max_stacks 1024
setting timeline_kb 16
watch_shell --over 100ms --json --cause stopped
echo 1 >"$EVENTS/offcpu/enable"
echo 0 >"$EVENTS/offcpu/enable"
record offcpu plant blocked 50
cp "$KSTALL/offcpu" before
plant varied 3000 >truth
workload scene - stop 150 command >truth
stop_watch
assert_grep 'plant_blocked' before
assert_eq "the closed window's stacks" "$(cat "$KSTALL/offcpu")" "$(cat before)"
assert_eq "a new stack" "$(reported '.[-1].path.steps[0].frames | test("get_signal")')" true
