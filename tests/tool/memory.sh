#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An offline command takes at most five times the memory of its input, or 64 MiB.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# within COMMAND...: its inputs are those of its words that are files.
within() {
	local kib=0 word

	for word; do
		[[ ! -f $word ]] || kib=$((kib + $(wc -c <"$word") / 1024))
	done
	/usr/bin/time -f %M -o peak "$KSTALL" "$@" >/dev/null 2>notes || fail "$(cat notes)"
	assert_le "KiB for '$*'" "$(<peak)" $((5 * kib > 65536 ? 5 * kib : 65536))
}

# deep WORD: 39 MB of stacks with 1,000 frames each, no two of which are alike.
deep() {
	awk -v word="$1" 'BEGIN {
		for (i = 0; i < 3000; i++) {
			for (j = 0; j < 1000; j++)
				printf "%s%s%d_%d", j ? ";" : "", word, i, j
			print "", i + 1
		}
	}'
}

deep func >old.folded
deep call >new.folded
within flame old.folded -o x.svg
rm x.svg
within diff old.folded new.folded -o x.svg
rm x.svg

# 100,000 threads with names of their own, which share 2,000 long stacks, sampled all over.
awk -v n=100000 'BEGIN {
	split("cpu cpu_fault cpu_reclaim cpu_spin runq preempted lock reclaim fault futex io " \
	      "blocked sleep", buckets)
	printf "kstall-snapshot 1\n[status]\nwindow_us: 2000\nsampled_events: cycles\n[threads]\n"
	printf "# row pid tgid threads exited total_ns"
	for (i = 1; i in buckets; i++)
		printf " %s_ns", buckets[i]
	print " comm"
	for (i = 2; i < n; i++)
		print i, i, i, "1 0 5000000 1000000 0 0 0 1000000 1000000 0 0 0 0 1000000 0",
		      "1000000 thread-" i
	print "[stacks]\n# stack_id frames\n2 [user]"
	for (i = 3; i < 2003; i++) {
		printf "%d ", i
		for (j = 0; j < 40; j++)
			printf "a_kernel_function_%d;", i % (j + 1)
		print "leaf_" i
	}
	print "[user_files]\n# file_id build_id path\n3 - /app"
	print "[user_stacks]\n# user_stack_id tgid seen_ns whole frames"
	for (i = 2; i < 52; i++) {
		printf "%d 0 0 1 ", i
		for (j = 0; j < 60; j++)
			printf "3+0x%x;", j * 64
		printf "3+0x%x\n", i * 4096
	}
	print "[waits]\n# row stack_id reason count total_ns user_stack_id comm"
	for (i = 2; i < n; i++)
		print i, 3 + i % 2000, "io 1 1000000", 2 + i % 50, "thread-" i
	print "[samples]\n# row stack_id event bucket context irqs count weight ip object symbol",
	      "user_stack_id comm"
	for (i = 2; i < n; i++)
		printf "%d 2 cycles cpu user on 1 1000000 7f0000000%03x - - %d thread-%d\n",
			i, i % 256, 2 + i % 50, i
	print "kstall-end 0"
}' | recount >crowd.kstall
for view in why threads functions; do
	within report crowd.kstall --view $view
	within report crowd.kstall --view $view --json
done
within report crowd.kstall --view functions --callers
within flame crowd.kstall --kind wall -o x.svg
rm x.svg
within diff crowd.kstall crowd.kstall --kind wall -o x.svg
rm x.svg

awk -v n=60000 -f "$HERE/many-stacks.awk" >stacks.kstall
within report stacks.kstall --json
within flame stacks.kstall --folded
within diff stacks.kstall stacks.kstall --json
