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

MESSAGE='[   12.345678] usb 1-1: new device'
stamped() {
	awk -v format="$1" '{ printf format "%s\r\n", NR * 7, $0 }'
}

for stamp in '[2026-12-27 05:41:%02d] ' 'Dec 27 05:41:%d ' '[%5d.000001 0.000002] ' '%d.5: '; do
	{ echo boot && cat "$PLANTED"; } | stamped "$stamp" | reads_the_same "stamps like $stamp"
done
{ printf '\0U-Boot\r\n' && cat "$PLANTED"; } | reads_the_same "a NUL above it"
sed 's/$/\r\x00/' "$PLANTED" | reads_the_same "a NUL after each CR"
sed "15i $MESSAGE" "$PLANTED" | reads_the_same "a kernel message" 2>notes
assert_grep '1 kernel message.*line 15$' notes
for head in '1 10' '1 101' '1 101 '; do
	sed "14s/^$head/&$MESSAGE\n/" "$PLANTED" | stamped '[05:41:%02d] ' |
		reads_the_same "a message after '$head'"
done
{ edited 's/ cron$/ old/' && echo '/ # cat snapshot' && cat "$PLANTED"; } |
	reads_the_same "the later of two" 2>notes
assert_grep "2 snapshots; this is the last one, from line $(($(wc -l <"$PLANTED") + 2))$" notes
{ head -c 700 "$PLANTED" && echo '^C' && cat "$PLANTED"; } | reads_the_same "a second try"
{ cat "$PLANTED" && head -n 20 "$PLANTED"; } | reads_the_same "one before an aborted try" 2>notes
assert_grep 'the last whole one, from line 1$' notes
assert_grep 'cut off' notes
edited 's/^\[stacks\]/[later]\n# comm count\nkstall-snapshot 5\n[12345.678901] 1\n&/' |
	reads_the_same "names that look like a first line and a message"

for packer in gzip xz zstd; do
	$packer <"$PLANTED" | reads_the_same "a copy packed by $packer"
	$packer <"$PLANTED" | head -c -30 >bad
	assert_refused 1 "cannot unpack bad" kstall report bad
done

# The planted recording with checksums, worked out as the manual says.
python3 - "$PLANTED" <<'EOT' | recount >summed
import sys
*lines, end = open(sys.argv[1], "rb").read().splitlines()
sums = {}
for line in lines[1:]:
    if line.startswith(b"["):
        name = line[1:-1]
        sums[name] = 0x811C9DC5
        continue
    for byte in b"".join(line.split()) + b"\n":
        sums[name] = (sums[name] ^ byte) * 0x01000193 % 2**32
lines += [b"[checksums]", b"# section checksum"] + [b"%s %08x" % row for row in sums.items()]
sys.stdout.buffer.write(b"\n".join(lines + [end, b""]))
EOT
reads_the_same "checksums" <summed
sed "s/ /  /g; s/\$/ \r\n/; 1s/  / /; \$s/  / /; 14s/^1  10/&$MESSAGE\n/" summed | stamped '[05:41:%02d] ' |
	reads_the_same "checksums on a console"
{ cat summed && sed 's/^1 101 /1 107 /' summed; } | reads_the_same "one before a damaged copy" 2>notes
assert_grep 'section .threads. is damaged' notes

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
sed '15i eth0: link up' "$PLANTED" | refused "lines, but its last line says"
edited 's/^1 101 100/1 1o1 100/' | refused "line 14: pid is '1o1'"
edited 's/ cron$//' | refused "line 17: 19 fields under 20"
edited 's/ io_ns / oi_ns /' | refused "no column 'io_ns'"
edited 's/^(4 200 200 1 0) 1/\1 2/' | refused "line 17: the buckets miss the total"
edited 's/^4 200 /3 200 /' | refused "row 3 appears twice"
edited 's/^4 6 sleep/9 6 sleep/' | refused "row is '9', which is unknown"
edited 's/^4 6 sleep/4 66 sleep/' | refused "stack_id is '66', which is unknown"
edited 's/^4 6 sleep/4 6 nap/' | refused "reason is 'nap', which is unknown"
edited 's/^(4 6 sleep 1) .*/\1 18446744073709551615/' | refused "limit of 64 bits, or 584 years"
edited 's/^(4 6 sleep 1 [0-9]*)0$/\1/' | refused "row 4 has [0-9]+ ns of sleep, but [0-9]+ in .threads."
sed '14s/^1 10/&\x00/' "$PLANTED" | refused "lines, but its last line says"
sed "13i $MESSAGE" <(edited 's/ cron$//') | refused "line 18: 19 fields under 20"
sed 's/^1 101 /1 107 /' summed | refused "section .threads. is damaged"
sed 's/^4 6 sleep 1 /4 6 sleep 7 /' summed | refused "section .waits. is damaged"
sed '/^4 6 sleep/d' summed | refused "section .waits. is damaged"
sed 's/^.waits.$/[wats]/' summed | refused "section .waits. is missing"

assert_refused 1 "cannot open absent" kstall report absent
assert_refused 1 "Is a directory" kstall report .
assert_refused 1 "NUL bytes" kstall report /dev/zero
truncate -s 513M huge
assert_refused 1 "limit of 512 MiB" kstall report huge
head -c 513M <(yes) | zstd -1 >packed
assert_refused 1 "limit of 512 MiB" kstall report packed
