#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Folded stacks: written from a recording, and read from other tools.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

kstall flame "$PLANTED" --kind offcpu --folded >planted
assert_eq "all off-CPU time" "$(awk '{ sum += $NF } END { print sum }' planted)" 38500000
assert_grep '^db;entry_SYSCALL_64_after_hwframe;.*;submit_bio_wait;.*;\[io\] 8000000$' planted
kstall flame planted --folded >again
assert_same "a second pass" again planted
assert_eq "time without sleep and futex" \
	"$(kstall flame "$PLANTED" --folded --hide sleep,futex | awk '{ s += $NF } END { print s }')" \
	15500000

printf '%s\n' 'main 1' 'main;f(int, char) 5' 'main;g 0.25' 'main.cold 7' >expected
printf '\357\273\277main;f(int, char) 2\r\n# a comment\n\nmain.cold\t7\nmain;g  0.25 \n' >foreign
printf 'main;f(int, char) 3\nmain;idle 0\nmain 1' >>foreign
kstall flame foreign --folded >got
assert_same "a foreign file" got expected

tr '\n' '\r' <expected | kstall flame - --folded >got
assert_same "a file with CR line ends" got expected

{ echo '/ # cat offcpu' && cat expected && echo '/ #'; } | kstall flame - --folded >got 2>stderr
assert_same "a console capture" got expected
assert_grep 'ignored 2 line' stderr

for prompt in 'root@board:~# offcputime -f 30' '[me@host tmp]$ cd x; profile -f 5' \
	$'\e[01;32mroot@board\e[00m:~# cat x'; do
	{ echo "$prompt" && cat expected; } | kstall flame - --folded >got 2>stderr
	assert_same "stacks below a prompt" got expected
	assert_grep 'ignored 1 line' stderr
done
printf '%s\n' 'Main$ 5' 'f::{lambda()#1};g 2' >expected
kstall flame expected --folded >got
assert_same "frames with a prompt's characters" got expected

refused() {
	cat >bad
	assert_refused 1 "$1" kstall flame bad
}

for weight in '' -3 1,000 nan 1e99 0x10; do
	printf 'a;b 1\na;c %s\n' "$weight" | refused "line 2 does not end in a weight"
done
printf 'a;b 1\nnoise\na;c 1\n' | refused "line 2 does not end in a weight"
printf 'a;b 1 2\na;c 3 4\n' | refused "two numbers"
echo "Dear diary" | refused "neither a recording nor folded stacks"
echo "a;b 0" | refused "no time to draw"
echo "$(seq -s ';' 4097) 1" | refused "limit of 4096 frames"

# The first thread was called "sh" during one of its waits.
edited '/^# row stack_id reason/s/$/ comm/; /^1 5 io/s/$/ sh/; /^[0-9] [0-9] [a-z]+ [0-9 ]+$/s/$/ db/' |
	kstall flame - --folded >renamed
assert_eq "time under an earlier name" "$(awk '/^sh;/ { print $NF }' renamed)" 1000000
