#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each format's limits: input at a limit is read, and input past it is refused by name.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# Seconds of CPU time, which a busy machine does not change.
kstall() (
	ulimit -t 30
	exec "$KSTALL" "$@"
)

# repeat COUNT TEXT: on one line.
repeat() {
	head -n "$1" < <(yes "$2") | tr -d '\n'
}

# check LIMIT MESSAGE MAKER ARGUMENT...: MAKER writes an input of the size that it is given.
check() {
	"$3" "$1" >input
	kstall "${@:4}" input >output
	assert_grep . output
	past "$@"
}

past() {
	"$3" $(($1 + 1)) >input
	assert_refused 1 "limit of $2" kstall "${@:4}" input
}

framed() {
	printf 'kstall-snapshot 1\n[status]\n' && cat && echo 'kstall-end 0'
}

snapshot_lines() {
	head -n $(($1 - 1)) < <(yes x) | framed
}
snapshot_line() {
	echo "a:$(repeat $(($1 - 2)) b)" | framed | recount
}
sections() {
	seq -f '[s%.0f]' 2 "$1" | framed | recount
}
keys() {
	seq -f 'k%.0f: 1' "$1" | framed | recount
}
columns() {
	printf '[stacks]\n# stack_id frames%s\n' "$(repeat $(($1 - 2)) ' c')" | framed | recount
}
user_frames() {
	edited "s|^(3 0 0 1) .*|\\1 $(repeat $(($1 - 1)) '3+0x1;')3+0x1|" "$HERE/../fuzz/seeds/user.kstall"
}
past 10000000 '10000000 lines' snapshot_lines report
check 262144 '256 KiB' snapshot_line report
check 1000 '1000 sections' sections report
check 1000 '1000 keys' keys report
check 1000 '1000 columns' columns report
check 1024 '1024 frames' user_frames report

# 70 stacks that are 4 MiB each once their names are spelled out. The first 65 fill the room.
{
	sed -n '3,/^3 __x64/p' "$HERE/../fuzz/seeds/user.kstall"
	printf '%s\n' '[waits]' '# row stack_id reason count total_ns user_stack_id'
	seq -f '2 3 io 1 1000 %.0f' 2 71
	printf '%s\n' '[user_files]' '# file_id build_id path' '3 - /app'
	printf '%s\n' '[user_symbols]' '# file_id offset start size name' "3 1 1 1 $(repeat 4096 a)"
	printf '%s\n' '[user_stacks]' '# user_stack_id tgid seen_ns whole frames'
	seq -f "%.0f 0 0 1 $(repeat 1023 '3+0x1;')3+0x1" 2 71
} | framed | recount >input
assert_eq "the time of stacks that are cut to their leaf" \
	"$(kstall flame input --folded | sed -n 's/^app;\[truncated\];a*;__x64.* //p')" 5

stacks() {
	head -n "$1" < <(yes 'a 1')
}
frames() {
	echo "$(seq -s ';' "$1") 1"
}
past 5000000 '5000000 stacks' stacks flame --folded
check 4096 '4096 frames' frames flame

# histogram ENTRIES [COUNT [FILTER]]
histogram() {
	echo "# trigger info: hist:keys=n${3:-}"
	seq -f "{ n: %.0f } hitcount: ${2:-1}" "$1"
	echo 'Dropped: 0'
}
heading() {
	histogram 1 1 " $(repeat $(($1 - 28)) x)"
}
counts() {
	histogram "$1" 9223372036854775807
}
check 262144 '262144 entries' histogram hist --from
check 65536 '64 KiB' heading hist --from
check 2 '64 bits' counts hist --from

ROWS=$'1,950\n2,1800\n4,3100\n8,4400'
table_lines() {
	head -n $(($1 - 4)) < <(yes '# note') && echo "$ROWS"
}
table_line() {
	echo "$(repeat "$1" '#')"$'\n'"$ROWS"
}
# The slowest kind: every line could be a header of 1,000 columns.
table_bytes() {
	head -c $(($1 - ${#ROWS} - 2)) < <(yes "$(repeat 1000 'a,')") && echo $'\n'"$ROWS"
}
check 20000 '20000 lines' table_lines scale --from
check 4096 '4096 bytes' table_line scale --from
check 4194304 '4 MiB' table_bytes scale --from
