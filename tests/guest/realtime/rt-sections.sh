# SPDX-License-Identifier: GPL-2.0
# Nothing keeps interrupts or preemption off for 20,000 instructions, with empty tables or full ones.
# The few probes that are the first to meet a deep stack may take twice that.
# kernels: rt-amd64
# needs: tool slow
# timeout: 900

. /tests/lib/spikes.sh

LIMIT=20000

load() {
	workload writers "$PLANTS/plant" 'mutex:disk 2' 3
	workload requests tcp 200 0 0 0 command
	workload scene flock,mutex,unix_write sleep 20 command
	for _ in $(seq 40); do
		cat /proc/self/stat
	done
} >/dev/null

# assert_probes WHEN LONG-RUNS
assert_probes() {
	tee longest <"$PLANTS/longest"
	assert_ge "probes that ran $1" "$(value runs longest)" 3000
	assert_le "those over the limit" "$(value long_runs longest)" "$2"
	assert_le "the longest" "$(value longest_ns longest)" $((2 * LIMIT))
	echo 'longest 1' >"$PLANTS/plant"
}

modprobe kstall_test
make_disk 1000
ip link set lo up
load

for sizes in '' 'max_threads=16 max_stacks=16 timeline_kb=4'; do
	# shellcheck disable=SC2086 # a list
	reload $sizes
	setting collect all,timeline
	echo 'longest 1' >"$PLANTS/plant"
	load
	assert_probes "at first, with '$sizes'" 12
	load
	assert_probes "with '$sizes'" 3
	setting collect none
done
assert_ge lost_stacks "$(status lost_stacks)" 1

reload
kstall record -o run 2>notes &
wait_until grep -q tracing notes
load
echo 'longest 1' >"$PLANTS/plant"
load
assert_probes "while user stacks were copied" 6
echo 'longest 0' >"$PLANTS/plant"
kill -INT $!
wait

# latency_beside FILE...: of a thread that wakes every 50 us, while they are read.
latency_beside() {
	local file

	start_cyclictest -i 50
	for file in "$@" "$@"; do
		cat "$file" >/dev/null
	done
	stop_cyclictest
}

reload max_threads=64 max_stacks=64
setting collect all,timeline,-oncpu
load
set -- snapshot offcpu offwake locks holders causes threads worst
tables=$(cd "$KSTALL" && realpath "$@")
# shellcheck disable=SC2086 # a list
for _ in "meets the new stacks" counts; do
	latency_beside /proc/version /proc/uptime /proc/loadavg /proc/cmdline
	others_us=$MAX_US
	latency_beside $tables
done
assert_le "the latency beside the readers and the janitor" "$MAX_US" $((others_us + LIMIT / 1000))
