# SPDX-License-Identifier: GPL-2.0
# watch gives each long stall one report, soon, with its root, its time of day and a recording.
# needs: tool
# timeout: 150
# kernels: 6.12-* latest-* !debug-amd64

. /tests/lib/watch.sh

assert_refused 2 'add --over' kstall watch
assert_refused 2 'with its unit' kstall watch --over 100
assert_refused 1 "'mutx' is no cause" kstall watch --over 1s --cause mutx
assert_refused 1 'cannot keep recordings' kstall watch --over 1s -o /proc/none

watch_shell --over 100ms --json -o kept
stopped_reader 50
before=$(date +%s)
stopped_reader 200
usleep 700000
assert_roots victim culprit stopped
assert_planted_time
assert_eq "its victims" "$(reported '.[0] | [.stalls, .threads, .unfinished, .cause]')" '[3,3,false,"mutex"]'
assert_eq "its steps" "$(reported '.[0] | .total_ns - ([.path.steps[].total_ns] | add)')" 0
assert_between "its time of day" "$(reported '.[0].time[:19] + "Z" | fromdate')" "$before" $((before + 1))
kstall report "$(reported '.[0].recording')" --json >json
assert_eq "the recording's verdict" "$(jq .verdict json)" "$(jq .verdict reports)"
assert_eq "its mode" "$(stat -c %a kept/*)" 600
kstall flame kept/* --folded >folded
assert_near "its stacks" "$(folded_sum folded '^culprit;.*get_signal')" "$(truth planted_us)" 2

date -s "@$((before + 86400))" >/dev/null
workload scene flock sleep 150 command >truth
wait_until has_reports 2
date -s "@$((before + 2))" >/dev/null
assert_between "the time of day after a step" "$(reported '.[1].time[:19] + "Z" | fromdate')" \
	$((before + 86400)) $((before + 86401))

start_workload deadlock
sleep 4
kill "$PID"
usleep 700000
stop_watch
assert_eq "the reports" "$(reported 'map([.verdict.deadlock, .unfinished])')" \
	'[[false,false],[false,false],[true,true]]'
assert_eq "notes of an end" "$(grep -c 'has ended after 4\.0' notes)" 1
assert_grep '3 reports on 6 stalls; 0 missed' notes

kstall watch --over 100ms -n 1 -- sh -c 'workload scene mutex,pipe_write stop 200 command >truth; sleep 60' >screen
cat screen
assert_grep '^[-0-9]{10} [:0-9]{8}\.[0-9]{3} victim \(pid [0-9]+\)$' screen
assert_grep '^    victim waited 20[0-9] ms for a mutex\. middle1 held it' screen
assert_no_grep '.{101}' screen

kstall watch --over 100ms --cause timer --json -- workload scene mutex sleep 150 command >reports 2>notes
assert_roots culprit culprit timer
assert_eq hooks "$(status hooks)" 0
