# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Run a scene under "kstall why", and check the verdict.  The recording is ./run, its JSON ./json.

. /tests/lib/causes.sh

# Every screen fits, and every path adds up.
check_screen() {
	kstall report run >screen
	cat screen
	assert_le "the screen's lines" "$(wc -l <screen)" 40
	assert_no_grep '.{101}' screen
	assert_eq "paths that don't add up" "$(jq '[.path, .outliers[].path | values |
		select(.total_ns != .missing_ns + ([.steps[].total_ns] | add // 0))] | length' json)" 0
}

# as_command COMMAND...
as_command() {
	echo "== $*"
	kstall why -o run --json -- "$@" >json 2>truth
	check_screen
}

# watching OPTION VALUE COMMAND...: that target, while the command runs.
watching() {
	local tool

	kstall why -o run --json "$1" "$2" >json 2>notes &
	tool=$!
	shift 2
	wait_until grep -q tracing notes
	"$@"
	kill -INT $tool
	wait $tool
	rm notes
	check_screen
}

has_played() {
	[ "$(grep -c '^ready:' truth)" -eq 2 ]
}

play() {
	go
	wait_until has_played
}

# as_server KEY WORKLOAD...: the target is only the process whose pid the workload gives under KEY.
as_server() {
	local key="$1"

	shift
	echo "== $* server, with the target $key"
	start_workload "$@" server
	watching -p "$(truth "$key")" play
	go
	wait "$PID"
}

verdict() {
	jq -r ".verdict | $1" json
}

# assert_verdict 'COMM CAUSE [OBJECT or RIVAL]' [MICROSECONDS]
assert_verdict() {
	assert_eq "the finding" "$(verdict '[.healthy, .comm, .cause, .by_comm // .object |
		values | tostring | select(startswith("0x") | not)] | join(" ")')" "false $1"
	[ $# -eq 1 ] || assert_near "its time" "$(verdict '.total_ns / 1000 | floor')" "$2" 2
}

# assert_healthy [THE BUSY THREAD]
assert_healthy() {
	assert_eq healthy "$(verdict .healthy)" true
	assert_eq "the busy thread" "$(verdict 'select(.cause == "work").comm')" "${1:-}"
}

# scene command|server LINKS ROOT FINDING: the victim waits for about 300 ms.
scene() {
	if [ "$1" = command ]; then
		as_command workload scene "$2" "$3" 300 command
	else
		as_server victim scene "$2" "$3" 300
	fi
	assert_verdict "$4" "$(truth planted_us)"
	[ "$2" = - ] || assert_eq "the victim" "$(verdict .victim_comm)" victim
}

start_league() {
	ip link set lo up
	workload noise >/dev/null &
}

chains_league() {
	start_league
	make_disk 20000
	limit limited cpu max '2000 100000'

	scene command mutex,pipe_write stop 'culprit stopped'
	assert_eq "the sentence" "$(verdict .text | sed -E 's/[0-9]+ ms/N ms/')" \
		"victim waited N ms for a mutex. middle1 held it, blocked on a full pipe whose reader, culprit, was stopped."
	scene server mutex,pipe_write stop 'culprit stopped'
	scene command mutex starve 'culprit queue hog'
	scene server mutex starve 'culprit queue hog'
	scene server pi sleep 'culprit timer'
	scene command mutex spin 'culprit work'
	scene server flock disk 'culprit disk nullb0'
	scene command flock,mutex,unix_write quota 'culprit quota /limited'
	scene server unix_write spin 'culprit work'
	scene command semaphore disk 'culprit disk nullb0'
	scene server tcp_read,mutex sleep 'culprit timer'
	scene command pipe_read,unix_read,tcp_read sleep 'culprit timer'
	scene server unix_read stop 'culprit stopped'
	scene server - quota 'culprit quota /limited'
	scene command - starve 'culprit queue hog'
	scene server - disk 'culprit disk nullb0'
	scene server "$(yes mutex,pipe_read | head -n 10 | tr '\n' ,)" sleep 'culprit timer'
	assert_eq "the depth" "$(jq '.path.steps[] | select(.cause == "timer").via | length' json)" 20
}

requests_league() {
	start_league
	as_command workload requests tcp 400 200 150 0 command
	assert_verdict 'server timer' "$(truth planted_us)"
	assert_near "the outlier" "$(jq '.outliers[0] | select(.comm == "client").total_ns / 1000 |
		floor' json)" "$(truth planted_us)" 2
	as_server pid requests unix 400 3 150 1000
	assert_verdict 'server timer' "$(truth planted_us)"

	as_command workload requests nagle 12 0 0 0 command
	assert_verdict 'server socket_read' "$(truth elapsed_us)"
	assert_grep TCP_NODELAY screen
	as_server pid requests nagle 12 0 0 0
	assert_verdict 'server socket_read' "$(truth elapsed_us)"
	as_server server requests nagle 12 0 0 0
	assert_verdict 'server socket_read'

	start_workload deadlock
	watching -p "$PID" usleep 100000
	kill "$PID"
	assert_eq "its members" "$(jq -r '[.path.deadlock[].comm] | sort | join(" ")' json)" "left right"
	assert_grep '^Deadlock for .* mutex (left|right)_lock' screen
}

healthy_league() {
	start_league
	as_command workload spinner 100
	assert_healthy spinner
	assert_grep '^The command is simply busy: over .* spinner ran .* in [a-z_]+' screen
	as_command workload spinners 6 30
	assert_healthy spinners
	as_command workload sleeper 20 10000
	assert_healthy
	as_command workload joiner 200
	assert_healthy
	as_command workload requests tcp 50 0 0 4000 command
	assert_healthy
	# On PREEMPT_RT these two really contend: the woken one needs its waker's spinlock.
	if ! is_realtime; then
		as_command workload requests unix 2000 0 0 0 command
		assert_eq healthy "$(verdict .healthy)" true
	fi
	as_server server requests tcp 50 0 0 4000
	assert_healthy
	as_server pid requests unix 50 0 0 4000
	assert_healthy

	start_workload futex_of condition 0
	watching -p "$PID" usleep 200000
	kill "$PID"
	assert_healthy
	workload spinner 100000 >/dev/null &
	PID=$!
	watching -p $PID usleep 100000
	kill $PID
	assert_healthy spinner
}
