#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The functions view divides each function's events by each other, given enough samples.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# memcpy has 4,000 cycles on two stacks; isolate has only 5 samples of its cycles.
MEMCPY='cpu kernel on 60 @ ffff800080002010 vmlinux memcpy+0x10/0x80'
{
	sed '/^\[objects/,$d; s/,page-faults$/,instructions,cache-misses,stalled-cycles-backend&/
		s/^\(2 5 cycles.* on\) 30 /\1 40 /' "$SAMPLED"
	echo "2 5 instructions ${MEMCPY/@/400}"
	echo "2 6 instructions ${MEMCPY/@/600}"
	echo "2 6 cache-misses ${MEMCPY/@/70}"
	echo "2 5 stalled-cycles-backend ${MEMCPY/@/3000}"
	echo "3 7 instructions cpu kernel held_back 60 4000 ffff800080004013 vmlinux isolate+0x13/0x80"
	sed -n '/^\[objects/,$p' "$SAMPLED"
} | recount >events

kstall report events --view functions >view
assert_grep '^ IPC +cache MPKI +backend +cycles +instructions +cache-misses' view
assert_grep '^0.50 +14.00 +30.0% +10,000 +5,000 +70 +3,000 +77  \(all\)$' view
assert_grep '^0.25 +70.00 +75.0% +4,000 +1,000 +70 +3,000 +-  memcpy$' view
assert_grep '^ +- +- +- +2,000 +4,000 +- +- +-  isolate$' view

kstall report events --view functions --json >view.json
assert_eq "the JSON" "$(jq -c '[.ipc, (.functions[] | select(.name == "memcpy" or .name == "isolate") |
	.ipc, .cache_mpki, .backend_stall_share, .events.instructions)]' view.json)" \
	'[0.5,0.25,70,0.75,1000,null,null,null,4000]'
