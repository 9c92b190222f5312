# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Run "kstall watch" in the background.  Its reports are ./reports, and what it says ./notes.

. /tests/lib/causes.sh
. /tests/lib/tool.sh

start_watch() {
	: >notes
	kstall watch "$@" >reports 2>notes &
	WATCH=$!
	wait_until grep -q tracing notes
}

# Like it, for this shell and its children but jq, whose reads from the host are true stalls.
watch_shell() {
	make_cgroup watched
	echo $$ >"$CGROUPS/watched/cgroup.procs"
	start_watch --cgroup /watched "$@"
}

jq() {
	in_cgroup . jq "$@"
}

stop_watch() {
	kill -TERM "$WATCH"
	wait "$WATCH"
	cut -c1-400 reports | head -n 20
	cat notes
}

# reported FILTER: over the array of all reports.
reported() {
	jq -rsc "$1" reports
}

has_reports() {
	[ "$(wc -l <reports)" -ge "$1" ]
}

# assert_roots 'VICTIM ROOT CAUSE'...: one for each report.
assert_roots() {
	assert_eq "the reports" "$(reported 'map("\(.comm) \(.verdict.comm) \(.verdict.cause)") | join(", ")')" "$*"
}

stopped_reader() {
	workload scene mutex,pipe_write stop "$1" command >truth
}

# The victim also waits for a moment before the planted delay, and for the chain to unwind after it.
assert_planted_time() {
	assert_near "the root's time" "$(reported '.[0].verdict.total_ns / 1000 | floor')" "$(truth planted_us)" 1
	assert_between "the stall's" "$(reported '.[0].total_ns / 1000 | floor')" "$(truth planted_us)" \
		$(($(truth planted_us) + 10000))
}

rss_kb() {
	awk '$1 == "RssAnon:" { print $2 }' "/proc/$1/status"
}

# one_in SECONDS: a stall of 200 ms in that much busy time is one report, and without it there is none.
one_in() {
	local planted load

	ip link set lo up
	workload noise >/dev/null &
	for planted in false true; do
		start_watch --over 100ms --json
		workload requests tcp $(($1 * 500)) 0 0 2000 command >/dev/null &
		load=$!
		sleep $(($1 / 2))
		! $planted || stopped_reader 200
		wait $load
		stop_watch
		$planted || assert_roots
	done
	assert_roots victim culprit stopped
	assert_planted_time
}
