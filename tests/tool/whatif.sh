#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# whatif gives what can be worked out by hand for a planted timeline.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# Five rounds of 1 ms asleep, after which ten threads each run for 1 us.
awk -v depth=10 -v rounds=5 -f "$HERE/many-stretches.awk" >chain

# after FILE OPTION...: in microseconds.
after() {
	kstall whatif "$@" --json | jq '.after_ns / 1000 | round'
}

assert_eq "nothing" "$(after chain --remove cause=timer --by 0)" 5050
assert_eq "the sleep" "$(after chain --remove cause=timer)" 50
assert_eq "half of it, as a user may type that" "$(after chain --remove ' Cause = TIMER ' --by 50%)" 2550
assert_eq "two threads' work" "$(after chain --remove comm=t1,comm=t2,cause=work)" 5048
assert_eq "only what narrowing keeps" "$(after chain --remove cause=work --comm t10)" 5045
assert_eq "a part of the run" "$(after chain --remove cause=timer --by 50 --between 0,0.00202)" 1020
assert_eq "the ranking" "$(kstall whatif chain --json | jq -c '.changes[0] | [.remove, .gain_ns]')" \
	'["comm=t10,cause=timer",5000000]'
kstall whatif chain --remove comm=nobody >screen 2>notes
assert_grep 'no gain' screen
assert_grep "nothing of the run is 'comm=nobody'" notes
assert_eq "lines on what it assumes" "$(grep -c assumes screen)" 1

# front is the command, and waits for threads outside the target.
edited 's/^cpus: 2/&\ntarget_pid: 10/; s/^(10 10 1000000000 1) 0/\1 1/
	s/^(10 800000000 .* timer -) - 0 1/\1 interrupt 0 0/' "$HERE/timeline.kstall" >run
assert_eq "an outsider's disk" "$(after run --remove cause=disk,object=vda)" 550000
assert_eq "an outsider's function" "$(after run --remove function=__x64_sys_fsync)" 500000
assert_eq "an outsider's rival" "$(after run --remove comm=hog)" 950000
assert_eq "the wait itself" "$(after run --remove cause=mutex --by 25)" 850000
assert_eq "the verdict's gain" "$(kstall report run --json | jq -c '.verdict | [.after_ns, .gain_ns]')" \
	'[550000000,450000000]'

# The window closed when its parent had heard of its exit, and before its last switch.
edited 's/^(10 10 1000000000 1) 1/\1 0/; s/^13 600000000 .*/&\n13 750000000 250000000 1 sleep child - exit 10 0 0/' run >raced
assert_eq "a command that is still exiting" "$(after raced --remove cause=disk)" 550000

assert_refused 2 "bad --remove" kstall whatif run --remove disk
assert_refused 2 "unknown key 'thread'" kstall whatif run --remove thread=a
assert_refused 2 "unknown cause 'dsk'" kstall whatif run --remove cause=dsk
assert_refused 2 "bad --by" kstall whatif run --remove cause=disk --by 101
assert_refused 1 "no timeline" kstall whatif "$HERE/version-1.kstall"
