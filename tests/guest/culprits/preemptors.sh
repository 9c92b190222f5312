# SPDX-License-Identifier: GPL-2.0
# Time on the run queue belongs to the thread that had the CPU, for a woken and a preempted victim.

. /tests/lib/locks.sh

for hog in starve_woken starve_running; do
	record offwake workload "$hog" 30
	cat "$KSTALL/preemptors"
	assert_near "$hog had the CPU" \
		"$(total preemptors total_us comm victim by_pid "$(truth pid)" by_comm "$hog")" 30000 2
	assert_near "all who had it" "$(total preemptors total_us comm victim)" \
		"$(threads runq+preempted comm victim)" 1
done
