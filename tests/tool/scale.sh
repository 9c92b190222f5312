#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 100,000 distinct stacks of 30 frames fit in 200 MB, and keep their whole weight.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

awk -v n=100000 '/^\[threads/ { print; getline; print; exit } { print } END {
	printf "1 1 1 1 0 %.0f 0 0 0 0 0 0 0 0 0 0 %.0f 0 0 big\n", n * 1e6, n * 1e6
	print "[stacks]\n# stack_id frames"
	for (i = 1; i <= n; i++) {
		printf "%d ", i
		for (depth = 1; depth < 30; depth++)
			printf "function_%d_%d;", depth, i % (depth * depth * depth * depth)
		print "leaf_" i
	}
	print "[waits]\n# row stack_id reason count total_ns"
	for (i = 1; i <= n; i++)
		print 1, i, "io", 1, 1000000
	print "kstall-end 0"
}' "$PLANTED" | recount >big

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
