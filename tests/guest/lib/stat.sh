# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the cases of kstall stat, which leave its JSON in ./stat.json.

PMUS=/sys/bus/event_source/devices

# counted EVENT [FIELD]: for the first kind of core.
counted() {
	jq -r ".pmus[0].counters[\"$1\"].${2:-value}" stat.json
}

# thousandths PATH: of a number of the first kind of core.
thousandths() {
	jq ".pmus[0].$1 * 1000 | round" stat.json
}

# stat_until_done OPTION...: count from before the started workload's go until it has ended.
stat_until_done() {
	local stat

	: >progress
	kstall stat --json "$@" >stat.json 2>progress &
	stat=$!
	wait_until grep -q Ctrl-C progress
	go
	wait "$PID"
	kill -TERM "$stat" || true # with -p, it ends by itself
	wait "$stat"
}

# fake_pmu NAME CPUS [EVENT:SCALE]...: in ./pmus, a PMU whose events are all page faults, times
# their scale.  That is software event 2, here with its two bits in separate ranges.
fake_pmu() {
	local dir="pmus/$1" event

	mkdir -p "$dir/events" "$dir/format" "$dir/caps"
	echo 1 >"$dir/type"
	echo "$2" >"$dir/cpus"
	echo config:0,1-7 >"$dir/format/event"
	shift 2
	for event; do
		echo event=0x02 >"$dir/events/${event%:*}"
		echo "${event#*:}" >"$dir/events/${event%:*}.scale"
	done
}

# with_fake_pmus COMMAND...: it sees ./pmus in place of the real ones.
with_fake_pmus() {
	# shellcheck disable=SC2016 # the inner shell expands them
	unshare -m sh -c 'mount --bind pmus "$0" && exec "$@"' "$PMUS" "$@"
}
