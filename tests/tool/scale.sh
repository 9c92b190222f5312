#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 100,000 distinct stacks of 30 frames fit in 200 MB, and keep their whole weight.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

awk -v n=100000 -f "$HERE/many-stacks.awk" >big

within_limits() (
	ulimit -v $((200 * 1000 * 1000 / 1024)) -t 60
	kstall "$@"
)

within_limits report big >why
assert_grep '^  io +100 s .* 100,000 waits, avg 1.00 ms' why
assert_le "lines of why" "$(wc -l <why)" 40

within_limits flame big --folded -o folded
assert_eq "stacks of 1 ms" "$(grep -c ';\[io\] 1000$' folded)" 100000

for file in big folded; do
	within_limits flame $file -o big.svg
	assert_grep '<title>all \(100 s, 100.00%\)' big.svg
	assert_grep 'only the 20,000 widest' big.svg
	assert_eq boxes "$(grep -c '^<g data-depth' big.svg)" 20000
done
