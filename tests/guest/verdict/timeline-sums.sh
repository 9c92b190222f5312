# SPDX-License-Identifier: GPL-2.0
# The timeline has each thread's time as the ledger has it, with who ended each wait, and keeps the newest.

. /tests/lib/causes.sh

section() {
	sed -n "/^\[$1\]/,/^\[/{/^[0-9]/p}" run
}

# traced_us CONDITION: over the columns of the timeline, and the thread's last name in "comm".
traced_us() {
	{ section names && echo && section timeline; } | awk "!NF { rows = 1 } !rows { name[\$1] = \$6 }
		rows { comm = name[\$1]; bucket = \$5; cause = \$6; ending = \$8; by = name[\$9] }
		rows && NF && ($1) { ns += \$3 } END { printf \"%d\", ns / 1000 + 0.5 }"
}

take() {
	cat "$KSTALL/snapshot" >run
}

allow_for_checkers 5
record all workload sleeper 1 1000
take
assert_no_grep '^\[timeline\]' run
assert_fails setting collect timeline,-causes
assert_fails setting timeline_kb 0

before=$(date +%s)
record timeline,offcpu,faults sh -c 'workload peer pipe_write 50; workload toucher 8; workload spinner 20'
take
assert_between "the window's start" $(($(status start_time_ns) / 1000000000)) "$before" "$(date +%s)"
for bucket in cpu cpu_fault sleep; do
	assert_near "$bucket" "$(traced_us "comm ~ /^(waiter|toucher|spinner)/ && bucket == \"$bucket\"")" \
		$(($(threads $bucket comm waiter) + $(threads $bucket comm toucher) + $(threads $bucket comm spinner))) 1
done
assert_near "the wait that its peer ended" \
	"$(traced_us 'comm == "waiter" && cause == "pipe_write" && by == "peer"')" "$(truth waited_us)" 2
assert_near "a thread that slept throughout" "$(traced_us 'comm == "init"')" "$(status window_us)" 1
assert_eq overwritten_records "$(status overwritten_records)" 0

# A thread outside the target, an open window, and a wait that has not ended.
start_workload peer flock 0
setting pids $$
setting collect timeline
usleep 150000
take
assert_ge "the wait for a holder" "$(traced_us 'comm == "waiter" && ending == "holder" && by == "peer"')" 150000
go
wait "$PID"
setting collect none
setting pids ''

modprobe kstall_test
record timeline plant timed-hardirq 40
take
assert_near "long interrupts" "$(traced_us 'comm == "writer" && cause == "hardirq"')" 40000 5

setting timeline_kb 4
record timeline sh -c 'workload pipes 500; workload named last 20000'
take
assert_ge overwritten_records "$(status overwritten_records)" 1000
assert_near "the newest" "$(traced_us 'comm == "last" && cause == "timer"')" 20000 1

setting timeline_kb 64
record timeline workload pipes 3000
assert_between "bytes for each record" \
	$((64 * 1024 / $(grep -c "^[0-9]* [0-9]* [0-9]* 0 [a-z_]* [a-z_]* [^ ]* [^ ]* [0-9]* 0 " "$KSTALL/snapshot"))) 16 24
