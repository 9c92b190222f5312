# SPDX-License-Identifier: GPL-2.0
# A run with -p ends with the last of the target's later children, and says whose pids it shows.
# machine: icount
# needs: tool
# kernels: 6.12-amd64 6.1-arm64

. /tests/lib/tool.sh

now_ms() {
	awk '{ printf "%.0f\n", $1 * 1000 }' /proc/uptime
}

# The target exits at once, and leaves an orphan that sleeps for a second.
ends_with_orphan() {
	local tool start

	: >progress
	sh -c 'read -r go <gate; (workload sleeper 1 1000000 >/dev/null &)' &
	timeout 60 kstall "$@" -p $! >stdout 2>progress &
	tool=$!
	wait_until grep -q Ctrl-C progress
	start=$(now_ms)
	echo >gate
	wait $tool
	assert_grep 'the target has ended' progress
	assert_between "the length of '$*'" $(($(now_ms) - start)) 1000 30000
}

mkfifo gate
ends_with_orphan record -o run
assert_near "the orphan's sleep" "$(thread_us run sleeper sleep)" 1000000 1
ends_with_orphan stat
ends_with_orphan hist offcpu
ends_with_orphan hist sched:sched_switch --of prev_prio

unshare -pf --mount-proc sh -c 'workload named inner 100000000 & kstall why -o run -p $! -d 0.1' >answer
host=$(kstall report run --view threads --json 2>stderr | jq '.threads[0].pid')
assert_grep "^Pids are the host's.* 2 is $host\\.$" answer
assert_grep "pids are the host's.* 2 is $host$" stderr
kstall why -p 1 -d 0.1 >answer
assert_no_grep "the host's" answer
