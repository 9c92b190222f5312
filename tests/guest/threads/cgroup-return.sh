# SPDX-License-Identifier: GPL-2.0
# A thread that keeps leaving the cgroup and coming back is one thread, and has not exited.

. /tests/lib/locks.sh

move() {
	echo $! >"/sys/fs/cgroup/$1/cgroup.procs"
	usleep 100000
}

thread_rows() {
	sed -n '/^\[threads\]/,/^[[k]/p' "$KSTALL/snapshot" | sed '1d;$d' >rows
}

make_cgroup app
workload named visitor 100000000 &
setting cgroup /app
setting collect threads
for _ in 1 2 3 4; do
	move app
	move .
done
thread_rows
assert_eq "its rows" "$(column_sum rows rows comm visitor)" 1
assert_eq "its threads" "$(column_sum rows threads comm visitor)" 1
assert_eq "exited, while it lives" "$(column_sum rows exited comm visitor)" 0
assert_between "its time" "$(threads total comm visitor)" 400000 560000

kill $!
wait $! || :
usleep 10000
setting collect none
thread_rows
assert_eq "exited, once it has" "$(column_sum rows exited comm visitor)" 1
assert_consistent
