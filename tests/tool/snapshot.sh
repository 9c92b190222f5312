#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A snapshot reads the same however it was captured, and a damaged one is refused.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

kstall report "$PLANTED" --json >expected

reads_the_same() {
	kstall report - --json >got
	assert_same "$1" got expected
}

{ echo "/ # cat snapshot" && cat "$PLANTED" && printf '/ # '; } | sed 's/$/\r/' |
	reads_the_same "a console capture"
{ printf '\033[0m/ # ' && cat "$PLANTED"; } | reads_the_same "a prompt on the first line"
sed 's/$/\r\r\n/' "$PLANTED" | reads_the_same "doubled line ends"
edited 's/^\[stacks\]/[later]\n# a b\n1 2\n&/; s/^cpus.*/&\nlater: 1/' |
	reads_the_same "a new section and key"
edited '/^\[waits/,/^kstall-end/{s/^# (\S+) (\S+)/# \2 new \1/; s/^([0-9]+) (\S+)/\2 x \1/}' |
	reads_the_same "new and reordered columns"

refused() {
	cat >bad
	assert_refused 1 "bad: .*$1" kstall report bad
}

head -n 20 "$PLANTED" | refused "cut off"
assert_refused 1 "cut off" kstall flame bad --folded
tail -n 20 "$PLANTED" | refused "no 'kstall-snapshot N' line"
assert_refused 1 "no 'kstall-snapshot N' line" kstall flame bad --folded
refused "no 'kstall-snapshot N' line" </dev/null
sed '1s/1/2/' "$PLANTED" | refused "version 2.*update kstall"
sed '15i [ 12.345] eth0: link up' "$PLANTED" | refused "lines, but its last line says"
edited 's/^1 101 100/1 1o1 100/' | refused "line 14: pid is '1o1'"
edited 's/ cron$//' | refused "line 17: 19 fields under 20"
edited 's/ io_ns / oi_ns /' | refused "no column 'io_ns'"
edited 's/^(4 200 200 1 0) 1/\1 2/' | refused "line 17: the buckets miss the total"
edited 's/^4 200 /3 200 /' | refused "row 3 appears twice"
edited 's/^4 6 sleep/9 6 sleep/' | refused "row is '9', which is unknown"
edited 's/^4 6 sleep/4 66 sleep/' | refused "stack_id is '66', which is unknown"
edited 's/^4 6 sleep/4 6 nap/' | refused "reason is 'nap', which is unknown"
edited 's/^(4 6 sleep 1) .*/\1 18446744073709551615/' | refused "limit of 64 bits, or 584 years"

assert_refused 1 "cannot open absent" kstall report absent
assert_refused 1 "Is a directory" kstall report .
assert_refused 1 "NUL bytes" kstall report /dev/zero
truncate -s 513M huge
assert_refused 1 "limit of 512 MiB" kstall report huge
