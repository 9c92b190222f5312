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
	setting collect none
	sed -n '/^\[waits\]/,/^\[/p' "$KSTALL/snapshot" | grep -v '^\[' >waits
	assert_saw_switches "$(column_sum waits count)"
	assert_eq lost_stacks "$(status lost_stacks)" 0
	assert_grep ';schedule' "$KSTALL/offcpu"
}

start_user() {
	setting collect offcpu,user
}

stop_user() {
	stop_offcpu
	assert_grep '\+0x[0-9a-f]+;' "$KSTALL/offcpu"
}

start_culprits() {
	setting collect offcpu,user,offwake,locks
}

stop_culprits() {
	stop_user
	assert_grep ';--;' "$KSTALL/offwake"
}

start_timeline() {
	setting collect timeline
}

stop_timeline() {
	setting collect none
	assert_ge "stretches" "$(grep -c ' pipe_read - thread ' "$KSTALL/snapshot")" 1000
}

start_armed() {
	setting freeze_us 100000
	start_timeline
}

stop_armed() {
	assert_eq freeze "$(cat "$KSTALL/freeze")" 0
	stop_timeline
	setting freeze_us 0
}

start_stacked() {
	setting collect timeline,offcpu
}

stop_stacked() {
	stop_timeline
}

start_watch() {
	kstall watch --over 100ms >reports 2>notes &
	WATCH=$!
	wait_until grep -q tracing notes
}

stop_watch() {
	workload scene - stop 200 command >/dev/null
	kill -TERM "$WATCH"
	wait "$WATCH"
	assert_grep '^    culprit spent .* stopped' reports
	rm notes
}

start_everything() {
	setting collect all,timeline
}

stop_everything() {
	stop_culprits
	assert_grep '^[0-9]* [0-9]* [0-9]* 0 cpu work ' "$KSTALL/snapshot"
}

start_causes() {
	setting collect causes
}

stop_causes() {
	stop_threads
	awk '$5 == "pipe_read" || $6 == "planted" || $6 == "TASKLET" { sum += $7 } END { print sum }' \
		"$KSTALL/causes" >counted
	assert_ge "stretches with a cause" "$(cat counted)" 2000
}

start_hardirqs() {
	start_peer hardirqs -N
}

stop_hardirqs() {
	stop_peer
	assert_grep planted peer
}

start_softirqs() {
	start_peer softirqs -N
}

stop_softirqs() {
	stop_peer
	assert_grep tasklet peer
}

start_runq_hist() {
	echo hist:keys=us.log2 >"$EVENTS/runq/trigger"
}

stop_runq_hist() {
	assert_saw_switches "$(hist_sum "$EVENTS/runq/hist" hitcount .)"
	echo '!hist:keys=us.log2' >>"$EVENTS/runq/trigger"
}

start_offcpu_hist() {
	echo hist:keys=us.log2 >"$EVENTS/offcpu/trigger"
}

stop_offcpu_hist() {
	assert_saw_switches "$(hist_sum "$EVENTS/offcpu/hist" hitcount .)"
	echo '!hist:keys=us.log2' >>"$EVENTS/offcpu/trigger"
}

start_ftrace() {
	mkdir "$TRACING/instances/peer"
	echo sched:sched_switch sched:sched_waking >"$TRACING/instances/peer/set_event"
}

stop_ftrace() {
	echo 0 >"$TRACING/instances/peer/tracing_on"
	assert_saw_switches "$(awk '/^(entries|overrun):/ { sum += $2 } END { print sum }' \
		"$TRACING/instances/peer/per_cpu/cpu0/stats")"
	rmdir "$TRACING/instances/peer"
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
	assert_grep schedule peer
}

# start_bpftrace PROBE OUTGOING-PID INCOMING-PID: the usual off-CPU one-liner.
start_bpftrace() {
	bpftrace -e "$1 {
		@start[$2] = nsecs;
		\$since = @start[$3];
		if (\$since) { @[kstack, ustack, comm] = sum(nsecs - \$since); delete(@start[$3]); }
	} END { clear(@start); }" >peer 2>&1 &
	PEER=$!
	wait_until peer_sleeps_in 'ep_poll\|epoll'
}

start_bt_kprobe() {
	start_bpftrace 'kprobe:finish_task_switch*' '((struct task_struct *)arg0)->pid' tid
}

start_bt_tracepoint() {
	start_bpftrace tracepoint:sched:sched_switch 'args->prev_pid' 'args->next_pid'
}

stop_bt_kprobe() {
	stop_offcputime
}

stop_bt_tracepoint() {
	stop_offcputime
}

# start_perf ARGUMENT...: the buffer holds the whole run, so saving it is not counted.
start_perf() {
	rm -f perf.data recording
	perf "$@" -q -a -m 64M -o perf.data -- sh -c 'touch recording; exec sleep 1000' >peer 2>&1 &
	PEER=$!
	wait_until test -e recording
	sleep 1
}

stop_perf() {
	kill -INT "$PEER"
	wait "$PEER" 2>/dev/null || true # it exits as its command did
}

start_perf_record() {
	start_perf record -g -e sched:sched_switch
}

stop_perf_record() {
	stop_perf
	assert_saw_switches "$(perf script -i perf.data -G -F comm | wc -l)"
}

SYNTHETIC=$TRACING/instances/peer/events

start_synthetic() {
	echo 'waited u64 us' >"$TRACING/synthetic_events"
	mkdir "$TRACING/instances/peer"
	echo 'hist:keys=pid:woken=common_timestamp.usecs' >"$SYNTHETIC/sched/sched_wakeup/trigger"
	# shellcheck disable=SC2016 # the kernel's variables
	echo 'hist:keys=next_pid:us=common_timestamp.usecs-$woken:onmatch(sched.sched_wakeup).waited($us)' \
		>"$SYNTHETIC/sched/sched_switch/trigger"
	echo hist:keys=us.log2 >"$SYNTHETIC/synthetic/waited/trigger"
}

stop_synthetic() {
	# It sees only the waits that follow a wakeup.
	assert_ge "the waits counted" "$(hist_sum "$SYNTHETIC/synthetic/waited/hist" hitcount .)" \
		$(($(truth switches) / 2))
	for event in synthetic/waited sched/sched_switch sched/sched_wakeup; do
		: >"$SYNTHETIC/$event/trigger"
	done
	rmdir "$TRACING/instances/peer"
}

assert_saw_switches() {
	assert_ge "the waits counted" "$1" $(($(truth switches) * 95 / 100))
}

# libbpf-tools attach their programs, then sleep until they are interrupted.
start_peer() {
	"$@" >peer 2>&1 &
	PEER=$!
	wait_until peer_sleeps_in nanosleep
}

# peer_sleeps_in FUNCTION
peer_sleeps_in() {
	kill -0 "$PEER" || fail "the peer did not start: $(cat peer)"
	grep -q "$1" "/proc/$PEER/wchan" || ! sleep 1
}

stop_peer() {
	kill -INT "$PEER"
	wait "$PEER"
	sleep 1 # the kernel detaches the programs a little later
}
