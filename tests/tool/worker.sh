#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A parser has no privileges, and its crash or hang ends only itself: see worker.c.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

TOOLS=$HERE/../../tools
read -ra libraries < <(pkg-config --cflags --libs glib-2.0)
gcc -std=gnu11 -D_GNU_SOURCE -Wall -Werror -I"$TOOLS" -o worker "$HERE/worker.c" \
	"$TOOLS"/util/{arena,foreign,message,system,text,units,worker}.c "${libraries[@]}"

mkdir -m 700 private
install -m 600 worker private/program
echo 'These words are longer than the header of an ELF file.' >private/text
timeout 120 ./worker 2>notes || fail "$(cat notes)"
assert_eq "what the jobs said" "$(cat notes)" "kstall: last words"
