#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# hist finds the same instructions, jumps and returns in real x86 code as objdump does.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

[ "$(uname -m)" = x86_64 ] || { echo "this machine's code is not x86's" && exit 77; }
read -ra flags < <(make -s -C "$HERE/../../tools" print-cppflags)
(cd "$HERE/../../tools" && cc "${flags[@]}" -O2 -fsanitize=address,undefined \
	-o "$OLDPWD/decode" "$HERE/instructions.c" hist/instruction.c)

# objdump takes FWAIT for a prefix of the next instruction.
objdump -d -j .text --insn-width=16 "${@:-/usr/lib/x86_64-linux-gnu/libc.so.6}" \
	/usr/lib/x86_64-linux-gnu/libm.so.6 | perl -ne '
	BEGIN { open BYTES, ">bytes" }
	my ($at, $bytes, $text) = /^ *(\w+):\t([^\t]+)\t(.*)/ or next;
	next if $bytes =~ /^9b \w/;
	$text =~ s/^((bnd|notrack|repz|data16|addr32|rex\.\w+|[cd]s) +)+//;
	my ($flow, $distance) = ("on", 0);
	$flow = "return" if $text =~ /^ret/;
	$flow = "blind" if $text =~ /^l?jmp +\*/;
	($flow, $distance) = ($1 eq "call" ? "call" : "jump", hex($2) - hex($at))
		if $text =~ /^(call|j\w+|loop\w*) +([0-9a-f]+) /;
	print BYTES "$bytes\n";
	print scalar(split " ", $bytes), " $flow $distance\n"' >expected
./decode <bytes >found
assert_ge instructions "$(wc -l <found)" 300000
assert_same "what they are" found expected
