# SPDX-License-Identifier: GPL-2.0
# A recording in which one thread waits 1 ms for I/O under each of n stacks of 30 frames.
BEGIN {
	split("cpu cpu_fault cpu_reclaim cpu_spin runq preempted lock reclaim fault futex io " \
	      "blocked sleep", buckets)
	for (i = 1; i in buckets; i++) {
		columns = columns " " buckets[i] "_ns"
		times = times sprintf(" %.0f", buckets[i] == "io" ? n * 1e6 : 0)
	}
	printf "kstall-snapshot 1\n[status]\nwindow_us: %.0f\n[threads]\n", n * 1e3
	print "# row pid tgid threads exited total_ns" columns " comm"
	printf "1 1 1 1 0 %.0f%s big\n", n * 1e6, times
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
	print "kstall-end", 2 * n + 9
}
