# SPDX-License-Identifier: GPL-2.0
# Whether a switch gets dearer with more threads, or a fuller table of stacks.
. /root/lib/compare.sh

# ring_cost THREADS STACKS: ten rounds or more, since a thread's first wait also adds its entry.
ring_cost() {
	setting collect offcpu,user
	plant varied "$2" >log
	start_workload ring "$1" $(($1 > 2000 ? 10 : 20000 / $1))
	start_meter
	go
	wait_until grep -q '^done:' truth
	read_meter
	kill "$PID"
	wait "$PID" 2>/dev/null || true
	setting collect none
	assert_ge "stacks stored" "$(wc -l <"$KSTALL/stacks")" "$2" >log
	assert_eq losses $(($(status lost_stacks) + $(status lost_waits) + $(status lost_threads))) 0 >log
}

echo 20000 >/proc/sys/kernel/threads-max
calibrate_meter
heading "Instructions in probes for each switch, with offcpu,user"
ring_cost 100 0
least=$COST
ring_cost 10000 0
print_ratio "10,000 threads" "$COST" "100 threads" "$least"
ring_cost 100 $(($(status max_stacks) * 85 / 100))
print_ratio "stack table 85% full" "$COST" empty "$least"
