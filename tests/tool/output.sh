#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An output file appears whole or not at all, and only a regular file is replaced.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

kstall flame "$PLANTED" --folded >expected

echo precious >kept
head -n 20 "$PLANTED" >cut-off
assert_refused 1 "cut off" kstall flame cut-off -o kept
with_small_files() (
	trap '' XFSZ
	ulimit -f 1
	"$@"
)
assert_refused 1 "cannot write kept: File too large" with_small_files kstall flame "$PLANTED" -o kept
assert_eq "the old file" "$(cat kept)" precious
assert_eq drafts "$(find . -name '.kstall*')" ""

cp "$PLANTED" input
assert_refused 2 "names the input" kstall flame input -o ./input
assert_refused 1 "cannot write absent/x" kstall flame input -o absent/x
assert_refused 1 "Is a directory" kstall flame input -o .
to_full_disk() {
	"$@" >/dev/full
}
assert_refused 1 "No space left" to_full_disk kstall report input

ln -s kept link
kstall flame input --folded -o link
[ -L link ] || fail "the link was replaced"
assert_same "the link's target" kept expected

mkdir links
ln -s ../new links/dangling
kstall flame input --folded -o links/dangling
[ -L links/dangling ] || fail "the dangling link was replaced"
assert_same "the dangling link's target" new expected
ln -s absent/x astray
assert_refused 1 "cannot write astray" kstall flame input -o astray

mkfifo fifo
cat fifo >got &
kstall flame input --folded -o fifo
[ -p fifo ] || { kill $! && fail "the FIFO was replaced"; }
wait
assert_same "what came through the FIFO" got expected

echo first >log
kstall flame input --folded -o /dev/fd/1 >>log
sed -i '1i first' expected
assert_same "an appended log" log expected
