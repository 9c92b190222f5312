# SPDX-License-Identifier: GPL-2.0
# Two watches, top and why run at once, each with its own target, and none changes another's answer.
# needs: tool
# timeout: 150
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/watch.sh

run_why() {
	kstall why --json -- workload scene mutex,pipe_write stop 200 command >json 2>truth
}

check_why() {
	run_why
	assert_eq "why's verdict" "$(jq -r '.verdict | "\(.victim_comm) \(.comm) \(.cause)"' json)" \
		"victim culprit stopped"
	assert_near "its time" "$(jq '.verdict.total_ns / 1000 | floor' json)" "$(truth planted_us)" 2
}

run_why # so that nothing is still to be read from the host
check_why
make_cgroup watched/other
kstall watch --over 100ms --json --cgroup /watched/other >others 2>other-notes &
other=$!
kstall top -b -i 0.1 >frames 2>top-notes &
top=$!
wait_until grep -q tracing other-notes
wait_until grep -q tracing top-notes
watch_shell --over 100ms --json

setting freeze_us 1000
check_why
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
