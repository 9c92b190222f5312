#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The locks and worst views and the off-wake graph give the times that culprits.kstall holds.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

assert_refused 1 "no locks table" kstall report "$PLANTED" --view locks
assert_refused 1 "no worst table" kstall report "$PLANTED" --view worst
assert_refused 1 "no wakers" kstall flame "$PLANTED" --kind offwake --folded
PLANTED=$HERE/culprits.kstall

kstall report "$PLANTED" --view locks --json >locks.json
assert_eq locks "$(jq -c '[.locks[] | [.name, .count, .total_ns / 1e6, .max_ns / 1e6]]' locks.json)" \
	'[["table_mutex",10,8000,3000],["file_write",10,7500,2000],["rq_lock",5,1,0.3]]'
assert_eq holders "$(jq -c '[.locks[] | [.holders[].comm, .unknown_holder_ns / 1e6]]' locks.json)" \
	'[["middle",0],["back",1500],[1]]'
assert_eq futexes "$(jq -c '[.futexes[] | [.tgid, .addr, .count, .waker.pid]]' locks.json)" \
	'[[100,"0x4c00",99,105],[100,"0x4c00",1,null]]'
kstall report "$PLANTED" --view locks >locks.txt
assert_grep '^ *500 ms +1 +500 ms +1 +wanted in file_sync$' locks.txt
assert_grep '^ *8.00 s +held by middle \(pid 102\): lock 92.0%, cpu 8.0%' locks.txt
assert_grep '^ *1.50 s +holder unknown$' locks.txt
assert_grep '^1.90 s +99 +50.0 ms +100 +0x4c00 +taker +starved \(pid 105\)$' locks.txt

assert_eq stalls "$(kstall report "$PLANTED" --view worst --json |
	jq -c '[.stalls[] | [.total_ns / 1e6, .unfinished, .holder.state, .waker.comm, .lock]]')" \
	'[[3000,true,"lock",null,"table_mutex"],[90,false,null,"[irq]",null]]'
kstall report "$PLANTED" --view worst >worst.txt
assert_grep '3.00 s +7.000 s +lock +front .* held by middle \(pid 102\) in lock, unfinished$' worst.txt
assert_grep '90.0 ms +0.500 s +io +journal \(pid 104\), woken by \[irq\]$' worst.txt

kstall flame "$PLANTED" --kind offwake --folded >offwake.txt
assert_grep '^back;.*;schedule;\[blocked\];--;try_to_wake_up;commit;kthread;journal 5600000$' offwake.txt
assert_grep '^back;.*;schedule;\[blocked\] 1400000$' offwake.txt
assert_no_grep '^journal;.*\[io\] ' offwake.txt
sed 's/;--;.* / /' offwake.txt | kstall flame - --folded >without-wakers
kstall flame "$PLANTED" --folded >offcpu
assert_same "the time below the wakers" without-wakers offcpu
kstall flame "$PLANTED" --kind offwake -o offwake.svg
assert_grep '<title>\[irq\] \(6.00 s' offwake.svg

# A waker that calls itself "[sleep]" is not a reason.
edited 's/104 journal 9/104 [sleep] 9/' | kstall flame - --kind offwake --hide sleep --folded >kept
assert_grep ';\[sleep\] 5600000$' kept

edited $'s/middle|table_mutex|journal|hog/a\033[2J"b/g' >odd
for view in why locks worst; do
	kstall report odd --view $view >text
	assert_grep 'a_\[2J"b' text
	assert_no_grep $'\033' text
	kstall report odd --view $view --json | jq -e 'tostring | contains("a_[2J")'
done

for damage in 's/^1 mutex/77 mutex/' 's/104 journal 9/104 journal 77/' 's/ back 6 / back 77 /' \
	's/ front 4$/ front 77/' 's/^5 900/77 900/' 's/^6 0x4c00/77 0x4c00/'; do
	edited "$damage" >damaged
	assert_refused 1 "'77', which is unknown" kstall report damaged
done
edited 's/ 9 7000000000 / 9 18446744073709551615 /' >damaged
assert_refused 1 "584 years" kstall report damaged
