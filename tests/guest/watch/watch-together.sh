# SPDX-License-Identifier: GPL-2.0
# Two watches, top and why run at once, each with its own target, and none changes another's answer.
# needs: tool
# timeout: 150
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/watch.sh

why_json() {
	kstall why --json -- workload scene mutex,pipe_write stop 200 command 2>truth |
		jq -c '[.verdict | .comm, .cause, .victim_comm, (.total_ns / 2e6 | round)]'
}

why_json >/dev/null # so that nothing is still to be read from the host
alone=$(why_json)
make_cgroup watched/other
kstall watch --over 100ms --json --cgroup /watched/other >others 2>other-notes &
other=$!
kstall top -b -i 0.1 >frames 2>top-notes &
top=$!
wait_until grep -q tracing other-notes
wait_until grep -q tracing top-notes
watch_shell --over 100ms --json

setting freeze_us 1000
assert_eq "why's verdict" "$(why_json)" "$alone"
assert_eq "the user's freeze_us" "$(cat "$KSTALL/freeze_us")" 1000
usleep 100000
in_cgroup watched/other workload scene flock sleep 150 command >truth

# Nor does a window by hand that freezes, or that selects nothing.
setting pids 1
setting collect timeline
setting freeze 1
stopped_reader 150
setting collect none

kill -TERM $other $top
wait $other $top
stop_watch
assert_roots "victim culprit stopped, victim culprit timer, victim culprit stopped"
cp others reports
assert_roots victim culprit timer
assert_grep ' victim .* kkkkkkkkkkkkkkkk  mutex (99|100)\.' frames
