# SPDX-License-Identifier: GPL-2.0
# A command whose threads pass a turn down a chain of "depth" mutexes, "rounds" times.  In each round
# the last sleeps for 1 ms, and then each runs for 1 us, from the last to the first.
BEGIN {
	round = 1000000 + depth * 1000
	printf "kstall-snapshot 1\n[status]\nwindow_us: %.0f\ntarget_pid: 1\n", rounds * round / 1000
	print "[threads]\n# row pid tgid threads exited total_ns cpu_ns cpu_fault_ns cpu_reclaim_ns",
	      "cpu_spin_ns runq_ns preempted_ns lock_ns reclaim_ns fault_ns futex_ns io_ns blocked_ns",
	      "sleep_ns comm\n2 1 1 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 t1"
	print "[names]\n# pid tgid until_ns selected exited comm"
	for (pid = 1; pid <= depth; pid++)
		printf "%d 1 %.0f 1 1 t%d\n", pid, rounds * round, pid
	print "[timeline]\n# pid start_ns ns cpu bucket cause object ending by_pid unfinished stack_id"
	for (pid = 1; pid <= depth; pid++) {
		wait = round - pid * 1000
		how = pid < depth ? "futex mutex - thread " pid + 1 : "sleep timer - interrupt 0"
		for (i = 0; i < rounds; i++)
			printf "%d %.0f %d 0 %s 0 0\n%d %.0f 1000 0 cpu work - - 0 0 0\n",
				pid, i * round, wait, how, pid, i * round + wait
	}
	print "kstall-end " 9 + depth + 1 + 2 * depth * rounds
}
