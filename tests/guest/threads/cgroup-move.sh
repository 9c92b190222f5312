# SPDX-License-Identifier: GPL-2.0
# A process that is moved in and out mid-window counts for the time between.

make_cgroup app
workload sleeper 100000 1000 >/dev/null &
restless=$!
workload named dormant 100000000 &
dormant=$!

# move CGROUP: prints the time in microseconds, to the nearest 10 ms.
move() {
	echo $restless >"/sys/fs/cgroup/$1/cgroup.procs"
	echo $dormant >"/sys/fs/cgroup/$1/cgroup.procs"
	awk '{ printf "%.0f", $1 * 1000000 }' /proc/uptime
}

setting cgroup /app
setting collect offcpu
usleep 500000
entered=$(move app)
usleep 1000000
left=$(move .)
usleep 500000
setting collect none

assert_near "a thread that keeps waking" "$(threads total pid $restless)" $((left - entered)) 5
assert_near "a thread that never wakes" "$(threads total pid $dormant)" $((left - entered)) 5
assert_consistent
