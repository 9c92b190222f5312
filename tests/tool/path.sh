#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The verdict, the path, the outliers and the chains are those that timeline.kstall holds.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

PLANTED=$HERE/timeline.kstall
export TZ=UTC

# of FILTER: from the JSON of the recording on stdin.
of() {
	kstall report - --json | jq -c "$1"
}

STEPS='[.path | .missing_ns / 1e6, (.steps[] | [.comm, .cause, .by_comm, .total_ns / 1e6, .via[].comm | values])]'

assert_eq verdict "$(of '.verdict | [.healthy, .comm, .bucket, .cause, .object, .total_ns, .share]' <"$PLANTED")" \
	'[false,"jbd2","io","disk","vda",450000000,0.45]'
assert_eq "its text" "$(of .verdict.text <"$PLANTED")" \
	'"front waited 600 ms for the mutex table_lock, once, where 1.00 us is usual. back held it, waiting for a journal commit. That wait was for jbd2, which was waiting for the disk vda for 450 ms of that."'
assert_eq "the outlier" "$(of '.outliers[] | [.time, .usual_ns, .unfinished, .path.total_ns]' <"$PLANTED")" \
	'["2023-11-14T22:13:20.200000+00:00",1000,false,600000000]'

edited '/^600000000 1000 /d' >run
assert_eq path "$(of "$STEPS" <run)" \
	'[0,["jbd2","disk",450,"front","back"],["front","work",200],["front","timer",200],["back","journal",50,"front"],["back","queue","hog",50,"front"],["back","work",40,"front"],["back","queue",10,"front"]]'
assert_eq chain "$(of '.chains[0] | [(.hops[] | .comm, .role, .total_ns / 1e6, .culprit.comm), .end]' <run)" \
	'["front","holder",600,"back","back","waker",500,"jbd2","jbd2","waker",450,"[irq]","interrupt"]'
kstall report run --view path >view
assert_eq "the order" "$(sed -n 's/^.*  \([a-z0-9]*\) (pid.*/\1/p' view | xargs)" "front back jbd2 back back back front"
assert_grep '^ *250 ms +450 ms  jbd2 \(pid 12\): waiting for the disk vda, for back$' view
assert_eq moments "$(kstall report run --view path --json | jq '[.moments[].total_ns] | add')" 1000000000

assert_eq "what the rings lost" "$(edited '/^12 [0-9]* [0-9]* 1 /d' run | of '.path.missing_ns')" 500000000
assert_eq "an unknown cause" "$(edited 's/io disk vda/io tape st0/' run | of '.verdict | [.cause, .object]')" '["tape","st0"]'
assert_eq "a reused pid" "$(edited 's/^11 11 .*/11 11 700000000 0 1 back\n11 11 1000000000 0 0 later/
	s/^(11 700000000 .* queue -) - 0/\1 fork 13/' run | of '[.path.steps[].comm] | unique')" '["front","later"]'
edited 's/^(11 0 700000000 1) .*/\1 futex mutex row_lock holder 10 0 4/' run >cycle
assert_eq "a deadlock" "$(of '[.verdict.deadlock, .verdict.total_ns, .path.deadlock[].comm, .chains[0].end]' <cycle)" \
	'[true,500000000,"front","back","cycle"]'
assert_eq "kstall as the culprit" "$(edited 's/ 0 0 back$/ 0 0 kstall/' run | of .verdict.healthy)" true

edited 's/^10 800000000/10 799999999/' >bad
assert_refused 1 "line 36: a stretch is out of order" kstall report bad
edited 's/^13 600000000 150000000 1/13 600000000 150000000 70000/' >bad
assert_refused 1 "a stretch has a pid, CPU" kstall report bad
edited 's/interrupt 0 0 6/interrupt 0 0 9/' >bad
assert_refused 1 "unknown stack" kstall report bad

awk -v depth=10000 -v rounds=5 -f "$HERE/many-stretches.awk" >deep
kstall report deep --json >json
assert_eq "a deep chain" "$(jq -c '.path | [.missing_ns, (.steps | length), (.steps[0] | .comm, .total_ns, (.via | length)),
	([.steps[] | (.via | length) + .via_omitted] | add)]' json)" '[0,10001,"t10000",5000000,9999,50004999]'
assert_le "its JSON's MiB" $(($(wc -c <json) >> 20)) 30
kstall report deep >screen
assert_le "its lines" "$(wc -l <screen)" 40
