# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the tests of the module's events and of kstall hist.

# trigger EVENT SPEC: replaces the event's triggers with hist:SPEC.
trigger() {
	echo "hist:$2" >"$EVENTS/$1/trigger"
}

# counted EVENT FIELD PATTERN: hist_sum, of the event's histogram.
counted() {
	hist_sum "$EVENTS/$1/hist" "$2" "$3"
}

# hist ARGUMENT...: the JSON goes to ./json, and the command's output to ./truth.
hist() {
	kstall hist --json "$@" >json 2>truth || fail "kstall hist $*: $(cat truth)"
}

# json FILTER: numbers are rounded.
json() {
	jq -c "($1) | if type == \"number\" then round else . end" json
}

# group KEY FILTER: the same of one group.
group() {
	json ".groups[] | select(.key == \"$1\") | $2"
}

# The buckets, as [[low, high, count], ...].
BUCKET_LIST='[.buckets[] | [.low, .high, .count]]'
export BUCKET_LIST

# is_counting PID: that run of kstall hist has set its triggers, and waits.
is_counting() {
	grep -q sigtimedwait "/proc/$1/wchan"
}

has_no_instance() {
	[ -z "$(ls "$TRACING/instances")" ]
}

assert_nothing_left() {
	wait_until has_no_instance
	assert_eq "dynamic events" "$(cat "$TRACING/dynamic_events")" ""
	assert_eq functions "$(cat "$KSTALL/functions")" ""
	wait_until is_idle
}

# fill_cache CGROUP MEGABYTES: read that much of /dev/nullb0 under a limit of 8 MiB.
fill_cache() {
	make_cgroup "$1"
	echo 8M >"/sys/fs/cgroup/$1/memory.max"
	in_cgroup "$1" dd if=/dev/nullb0 of=/dev/null bs=64k count=$(($2 * 16)) 2>/dev/null
}
