# SPDX-License-Identifier: GPL-2.0
# Kernel locks.  A workload prints "elapsed_us:", "acquisitions:", and how many were "contended:".
. /root/lib/compare.sh

# Each of two threads yields with the mutex held and again after it: three switches an acquisition.
run_contended_mutex() {
	modprobe kstall_test
	workload repeaters "$PLANTS/plant" "mutex:yield 1" 2 5000
	printf 'acquisitions: 10000\ncontended: 10000\n'
}

run_uncontended_mutex() {
	plant uncontended 2000000
	printf 'acquisitions: 2000000\ncontended: 0\n'
}

assert_saw_contention() {
	assert_between "the contended acquisitions" "$1" $(($(truth contended) * 99 / 100)) \
		"$(truth contended)"
}

start_locks() {
	setting collect locks
}

stop_locks() {
	setting collect none
	assert_saw_contention "$(column_sum "$KSTALL/locks" count caller plant_mutex)"
}

LOCK_HIST=hist:keys=caller_name,us.log2

start_lock_hist() {
	echo "$LOCK_HIST" >"$EVENTS/lock/trigger"
}

stop_lock_hist() {
	assert_saw_contention "$(hist_sum "$EVENTS/lock/hist" hitcount plant_mutex)"
	echo "!$LOCK_HIST" >>"$EVENTS/lock/trigger"
}

start_perf_lock() {
	start_perf lock record
}

stop_perf_lock() {
	stop_perf
	perf lock contention -i perf.data -F contended >peer 2>&1
	assert_saw_contention "$(awk '/mutex +plant_/ { sum += $1 } END { print sum + 0 }' peer)"
}

for workload in contended_mutex uncontended_mutex; do
	compare $workload acquisitions "
locks      perf_lock   collect=locks
lock_hist  perf_lock   lock event, us.log2 hist
"
done
