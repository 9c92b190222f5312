# SPDX-License-Identifier: GPL-2.0
# Values above 2^63 have the last bucket, and negative ones their own, in a run and in a script.
# needs: tool
# kernels: 6.1-* 6.12-* latest-*

. /tests/lib/hist.sh

# jq would round these numbers.
buckets() {
	tr -d ' \n' <json | grep -o '"high":[-0-9]*,"count":[0-9]*' | tr -d '"a-z:' | xargs
}

# both_ways EXPECTED ARGUMENT...
both_ways() {
	local expected="$1"

	shift
	hist "$@" -- workload greedy
	assert_eq "a run of $*" "$(buckets)" "$expected"
	kstall hist --print "$@" >script
	sh -ec 'sleep() { workload greedy; }; . ./script' >saved
	hist --from saved
	assert_eq "a script of $*" "$(buckets)" "$expected"
}

# shellcheck disable=SC2016 # they are the kernel's variables
echo 'p:test/read ksys_read fd=$arg1:s32 low=$arg3:u32 size=$arg3:u64 name=$comm' >"$TRACING/kprobe_events"
trap ': >"$TRACING/kprobe_events"' EXIT
trigger ../test/read 'keys=size.log2 if fd == -1'
workload greedy
grep '^{' "$TRACING/events/test/read/hist"
: >"$TRACING/events/test/read/trigger"

both_ways '1,1 9223372036854775808,2 18446744073709551615,3' test:read --of size --where 'fd == -1'
both_ways '9,1 9223372036854775809,2 18446744073709551615,3' test:read --of size --where 'fd == -1' --linear 10
both_ways '1,3 4294967296,3' test:read --of low --where 'fd == -1'
hist test:read --of low --by size.log2 --where 'fd == -1' -- workload greedy
assert_eq groups "$(json '[.groups[] | .key, .count]')" '["~ 2^64",3,"~ 2^63",2,"~ 2^0",1]'
both_ways '-1,6' test:read --of fd --where 'fd == -1'
both_ways '' test:read --of name --where 'fd == -1'
assert_eq "a string" "$(json '.buckets[] | [.name, .count]')" '["greedy",6]'
