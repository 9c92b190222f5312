# SPDX-License-Identifier: GPL-2.0
# Who measures.  start_NAME returns once the tracer is collecting; stop_NAME ends
# it, and asserts that it saw the workload, whose figures are in ./truth.

start_bare() {
	rmmod kstall
}

stop_bare() {
	modprobe kstall
}

start_idle() {
	record offcpu true
	wait_until is_idle
}

stop_idle() {
	assert_eq hooks "$(status hooks)" 0
}

start_threads() {
	setting collect threads
}

stop_threads() {
	setting collect none
	assert_ge "the workload's time" "$(threads total pid "$(truth pid)")" "$(truth elapsed_us)"
}

start_offcpu() {
	setting collect offcpu
}

stop_offcpu() {
	stop_threads
	sed -n '/^\[waits\]/,/^\[/p' "$KSTALL/snapshot" | grep -v '^\[' >waits
	assert_saw_switches "$(column_sum waits count)"
	assert_eq lost_stacks "$(status lost_stacks)" 0
	assert_grep ';schedule' "$KSTALL/offcpu"
}

start_runq_hist() {
	echo hist:keys=us.log2 >"$EVENTS/runq/trigger"
}

stop_runq_hist() {
	assert_saw_switches "$(hist_sum "$EVENTS/runq/hist" hitcount .)"
	echo '!hist:keys=us.log2' >>"$EVENTS/runq/trigger"
}

start_runqlat() {
	start_peer runqlat
}

stop_runqlat() {
	stop_peer
	assert_saw_switches "$(awk '$2 == "->" { sum += $5 } END { print sum }' peer)"
}

start_offcputime() {
	start_peer offcputime
}

stop_offcputime() {
	stop_peer
	assert_grep "\($(truth pid)\)" peer
	assert_grep schedule peer
}

assert_saw_switches() {
	assert_ge "the waits counted" "$1" $(($(truth switches) * 95 / 100))
}

# libbpf-tools attach their programs, then sleep until they are interrupted.
start_peer() {
	"$@" >peer 2>&1 &
	PEER=$!
	until grep -q nanosleep "/proc/$PEER/wchan"; do
		kill -0 "$PEER" || fail "$1 did not start: $(cat peer)"
		sleep 1
	done
}

stop_peer() {
	kill -INT "$PEER"
	wait "$PEER"
	sleep 1 # the kernel detaches the programs a little later
}
