#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the recorder keeps of a process's mappings, stacks and JIT map is bounded, and what it
# does not know of a snapshot stays: see recorder.c.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

TOOLS=$HERE/../../tools
read -ra libraries < <(pkg-config --cflags --libs glib-2.0 libdw libelf)
gcc -std=gnu11 -D_GNU_SOURCE -Wall -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
	-I"$TOOLS" -I"$HERE/../../include" -I"$HERE/../../module" \
	-o recorder "$HERE/recorder.c" "$TOOLS"/util/{arena,foreign,message,system,text,units,worker}.c \
	"$TOOLS"/{elf,format}/*.c "$TOOLS"/symbols/*.c \
	"$TOOLS"/recording/{causes,names,read,recording,sums,timeline}.c \
	"$TOOLS"/ustack/{catalog,jit,rewrite,shares,spaces,trace}.c "${libraries[@]}" -liberty

mkdir -p root/tmp root/run
{ printf '1000 10 %05000d\n' 0 && printf '2000 10 last'; } >root/tmp/good
for name in linked target huge; do
	cp root/tmp/good root/tmp/$name
done
ln root/tmp/linked root/run/secret
ln -s target root/tmp/symlink
truncate -s 257M root/tmp/huge
mkfifo root/tmp/fifo
ln -s "$PWD/root/tmp" root/outside
ln -s /tmp root/inside

ulimit -n 128
timeout 120 ./recorder "$HERE/../fuzz/seeds/user.kstall" 2>notes || fail "$(cat notes)"
assert_grep "linked is not the process's own file" notes
assert_grep "huge is past the limit of 256 MiB" notes
