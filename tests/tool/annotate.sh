#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# annotate puts a sample on its instruction and source line, for either architecture, wherever
# the code was loaded.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

BUILD_ID=0123456789abcdef0123456789abcdef01234567

cat >hot.c <<'EOT'
long cold(long x) { return x + 1; }
long hot(long x, long y)
{
	x *= y;
	x = __builtin_bswap64(x); /* <planted> */
	return x ^ y;
}
EOT

# sample ADDRESS OFFSET WEIGHT: in hot(), which KASLR has moved from ADDRESS.
sample() {
	printf '2 6 cycles cpu kernel on 1 %d %x vmlinux hot+0x%x/0x40' "$3" \
		$((0xffff800012200000 + $1 + $2)) "$2"
}

for target in x86_64:bswap aarch64:rev; do
	tools=${target%:*}-linux-gnu
	"$tools-gcc" -O1 -g -nostdlib -static -Wl,-e,hot,--build-id=0x$BUILD_ID -o vmlinux hot.c
	start=0x$("$tools-nm" vmlinux | awk '$3 == "hot" { print $1 }')
	swap=0x$("$tools-objdump" -d --no-show-raw-insn vmlinux |
		awk -v name="${target#*:}" '$2 == name { print $1 }' | tr -d :)
	edited "s|^2 6 cycles.*|$(sample "$start" $((swap - start)) 900)\\n$(sample "$start" 0 100)|" \
		"$SAMPLED" >run

	kstall annotate run hot >listing
	assert_grep "^ 90.0% #+ +${swap#0x}:  ${target#*:} " listing
	assert_grep "^ 10.0% " listing
	assert_grep '^ +hot.c:5  x = __builtin_bswap64\(x\); /\* <planted> \*/$' listing
	assert_eq "the hottest line" "$(kstall annotate run hot --json |
		jq -r '.instructions | max_by(.weight).location')" "$PWD/hot.c:5"
done

"$tools-gcc" -O1 -nostdlib -static -Wl,-e,hot,--build-id=0x77777777 -o other hot.c
assert_refused 1 "build id 77777777, but the recording has $BUILD_ID" \
	kstall annotate run hot --binary other
assert_refused 1 "not an ELF file" kstall annotate run hot --binary hot.c
assert_refused 1 "no sample fell in .*'cold'" kstall annotate run cold
assert_refused 1 "has no function memcpy" kstall annotate run memcpy
OBJDUMP=no-such-objdump assert_refused 1 "cannot run no-such-objdump" kstall annotate run hot
