#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The frame below a signal handler on x86 has a name, though glibc gives its symbol no size.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

ID=0123456789abcdef0123456789abcdef01234567

echo 'int main(void) { return signal(SIGINT, SIG_IGN) == SIG_ERR; }' |
	x86_64-linux-gnu-gcc -include signal.h -static -Wl,--build-id=0x$ID -x c -o app -
start=$((0x$(nm app | awk '$3 == "__restore_rt" { print $1 }') - 0x400000))

# leaf_at OFFSET
leaf_at() {
	edited "s|^3 0123.*|3 $ID $PWD/app|; s|^(3 0 0 1) .*|\\1 3+$(printf %#x "$1")|" \
		"$HERE/../fuzz/seeds/user.kstall" >run
	kstall flame run --folded 2>caveats | sed -n 's/^app;\([^;]*\);.*\[io\] 500000$/\1/p'
}

assert_eq "where DWARF puts it" "$(leaf_at $start)" __restore_rt
assert_no_grep "$PWD/app" caveats
assert_eq "where frame pointers put it" "$(leaf_at $((start - 1)))" __restore_rt
assert_eq "the padding after it" "$(leaf_at $((start + 9)))" "app+$(printf %#x $((start + 9)))"
