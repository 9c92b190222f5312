#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every offline command narrows a recording in the same way.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

TIMELINE=$HERE/timeline.kstall

# threads FILE OPTION...
threads() {
	kstall report "$@" --view threads --json | jq -c '[.threads[] | [.comm, .total_ns / 1e6]]'
}

kstall report "$PLANTED" --view threads --json >all
pid=$(jq '[.threads[] | select(.comm == "cron").pid][0]' all)
assert_eq "by pid" "$(threads "$PLANTED" -p "$pid")" '[["cron",10000]]'
assert_eq "by name" "$(threads "$PLANTED" --comm 'cr?*')" '[["cron",10000]]'
assert_eq "the stacks" "$(kstall flame "$PLANTED" --comm db --folded)" \
	"$(kstall flame "$PLANTED" --folded | grep '^db;')"
assert_eq "the buckets that diff compares" \
	"$(kstall diff "$PLANTED" "$PLANTED" --kind offcpu --comm cron --json | jq -c '[.buckets[].name]')" '["sleep"]'
assert_refused 1 "none of its threads is left" kstall annotate "$SAMPLED" main --comm nobody
assert_refused 1 "none of its threads is left" kstall export "$PLANTED" --format pprof -p 1 --comm db -o out
assert_refused 1 "does not name its threads' cgroups" kstall report "$PLANTED" --cgroup /db

assert_eq "a part of the time" "$(threads "$TIMELINE" --between 0.1,0.5)" '[["front",400]]'
assert_eq "its path" "$(kstall report "$TIMELINE" --between '0.1, 0.5s' --json |
	jq -c '[.path.steps[] | [.comm, .total_ns / 1e6]]')" '[["jbd2",250],["back",50]]'
assert_eq "its stacks" "$(kstall flame "$TIMELINE" --between 0.7, --folded | grep futex)" \
	'front;__x64_sys_futex;futex_wait;schedule;[futex] 100000'
assert_refused 1 "no timeline" kstall report "$PLANTED" --between 1,2
assert_refused 1 "lasts only 1.00 s" kstall report "$TIMELINE" --between 2,3
assert_refused 1 "samples have no times" kstall flame "$TIMELINE" --between 0,1 --kind oncpu --folded
for bad in 1 2,1 1,2,3 a,b 1ms,2ms; do
	assert_refused 2 "bad --between" kstall report "$TIMELINE" --between "$bad"
done
echo 'a;b 1' >folded
assert_refused 2 "folded stacks" kstall flame folded --comm a --folded
