#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Without a timeline, why shows the one hop from each stall that the sums prove, and stays on one screen.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

PLANTED=$HERE/culprits.kstall

# check WHAT PATH WORDS: of the first chain in the recording on stdin.
check() {
	cat >run
	assert_eq "$1" "$(kstall report run --json |
		jq -r '.chains[0] | [.hops[0].comm, (.hops[].culprit.comm // "?"), .end] | join(" ")')" "$2"
	kstall report run >why
	assert_le "lines of why" "$(wc -l <why)" 40
	assert_no_grep '.{101}' why
	tr -s ' \n' ' ' <why >words
	assert_grep "$3" words
}

check "a holder" "front middle unknown" \
	'front \(pid 101\) waited 8.00 s for the mutex table_mutex in table_update; middle \(pid 102\) held it, and spent 92.0% of that in lock ' \
	<"$PLANTED"
assert_grep '^front waited 8.00 s on a kernel lock. middle held it, blocked on a kernel lock' words
assert_eq "the hops" "$(kstall report run --json | jq -c '[.chains[].hops | length] | unique')" '[1]'
assert_eq "the path" "$(kstall report run --json | jq -c '[.path, .outliers]')" '[null,[]]'
assert_refused 1 "has no timeline" kstall report run --view path

# first_hop COMM FILTER: of the chain that starts there.
first_hop() {
	kstall report run --json | jq -c "first(.chains[] | select(.hops[0].comm == \"$1\")) |
		(.hops[0] | [$2]) + [.end]"
}

assert_eq "a waker" "$(first_hop back '.culprit | .comm, .share, .state')" '["journal",0.8,"unknown","unknown"]'
assert_eq "an interrupt" "$(first_hop journal .culprit.comm)" '["[irq]","interrupt"]'
assert_eq "a preemptor" "$(first_hop starved '.culprit | .comm, .share')" '["hog",0.75,"cpu"]'
assert_eq "the futex's chain" "$(kstall report run --json |
	jq -c '.chains[].hops[0] | select(.futex) | [.futex, .culprit.comm, .culprit.share]')" \
	'["0x4c00","starved",0.95]'

edited 's/^0xa0 102 middle/0xa0 101 front/' |
	check "a waiter that also held the lock" "front ? unknown" 'its holder is unknown'
edited 's/^0xa0 102 middle/0xa0 0 cc1/' |
	check "holders that exited and were folded" "front cc1 unknown" '; cc1 held it'
edited 's/^1 mutex/1 semaphore/' |
	check "a lock without an owner" "front ? unknown" 'its holder is unknown'

edited '/^0xa0 102 middle 5/d; /^0xa0 102/s/640000000/8000000000/g' >running
check "a running holder" "front middle running" 'spent 100.0% of that running' <running
sed '/^1 mutex/s/1$/14/' running |
	check "a queue" "front middle queue" 'the queue was long: up to 14 waiters, holders running'

edited 's/^0xa0 102 middle 5 7360000000 0 0 0 0 0 0 7360000000/0xa0 105 starved 0 7360000000 0 0 0 0 0 7360000000 0/' |
	check "a preempted holder" "front starved unknown" \
		'starved \(pid 105\) and 1 other held it, and spent 92.0% of that preempted'

# first_lock BUCKET: that of the chain from front's time in the bucket, in the recording on stdin.
first_lock() {
	kstall report - --json | jq -r ".chains[].hops[0] | select(.comm == \"front\" and .bucket == \"$1\").lock.name"
}

# Of front's 2 s of spinning, 1 ms is for a spinlock. It sleeps for one mutex, and spins for another.
edited 's/^(1 101 100 1 0 10000000000) 2000000000 0 0 0/\1 0 0 0 2000000000/
	/^0 spinlock/a 1 spinlock 0xc0 bystander poke 1 1000000 1000000 2\n1 mutex 0xd0 hot_mutex bump 9 1999000000 1000000000 1' >spinning
assert_eq "what it spun for" "$(first_lock cpu_spin <spinning)" hot_mutex
assert_eq "what it slept for" "$(first_lock lock <spinning)" table_mutex
assert_eq "what it spun for, if that was mostly the spinlock" \
	"$(sed '/bystander/s/1 1000000 /1 1500000000 /' spinning | first_lock cpu_spin)" bystander

# Twenty threads, each stalled in every way, and each blocked until the next wakes it.
awk '/^\[threads/ { print; getline; print; exit } { print } END {
	for (i = 1; i <= 20; i++)
		print i, i, i, 1, 0, 140 - i, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 32 - i, 9, "t" i
	print "[stacks]\n# stack_id frames\n1 a_function_with_a_long_name;another_that_is_as_long"
	print "[waits]\n# row stack_id reason count total_ns"
	for (i = 1; i <= 20; i++)
		print i, 1, "blocked", 1, 32 - i
	print "[wakes]\n# row stack_id reason waker_pid waker_comm waker_stack_id count total_ns"
	for (i = 1; i < 20; i++)
		print i, 1, "blocked", i + 1, "t" i + 1, 1, 1, 32 - i
	print "kstall-end 0"
}' "$PLANTED" | recount | check "a crowded screen" "t1 t2 unknown" 't2 \(pid 2\) woke it'
