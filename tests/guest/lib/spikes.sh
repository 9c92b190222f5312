# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Delay a periodic real-time thread once, on the one CPU.

. /tests/lib/locks.sh

SPIKE_US=3000

# spike KIND: in a process named "culprit".
spike() {
	usleep 20000
	(
		printf culprit >/proc/self/comm
		if [ "$1" = thread ]; then
			# Loading a program at this priority could preempt the measurer after its wakeup.
			read -r pid _ </proc/self/stat
			chrt -f -p 95 "$pid"
			set -- softirqs-off
		fi
		echo "$1 $SPIKE_US" >"$PLANTS/plant"
	)
	usleep 20000
}

has_measurer() {
	[ "$(find "/proc/$CYCLICTEST/task" -mindepth 1 -maxdepth 1 | wc -l)" -ge 2 ]
}

# start_cyclictest [OPTION...]
start_cyclictest() {
	modprobe kstall_test
	cyclictest -q -m -p 90 -i 1000 "$@" >cyclictest.out &
	CYCLICTEST=$!
	wait_until has_measurer
}

# Sets MAX_US to its own figure for the spike, and MIN_US to what it needs to read the clock.
stop_cyclictest() {
	kill -INT "$CYCLICTEST"
	wait "$CYCLICTEST"
	cat cyclictest.out
	MAX_US=$(sed -n 's/.*Max: *//p' cyclictest.out)
	MIN_US=$(sed -n 's/.*Min: *\([0-9]*\).*/\1/p' cyclictest.out)
	export MAX_US
}

# assert_spike MICROSECONDS: the stall ends at the switch, a moment before cyclictest reads the clock.
assert_spike() {
	assert_between "cyclictest's spike" "$MAX_US" $((SPIKE_US - 1000)) $((SPIKE_US * 2))
	assert_between "the stall" "$1" $((MAX_US - MIN_US - 30)) "$MAX_US"
}

# The first step of the frozen path, but for its time and pids.
first_step() {
	awk 'NR == 2 { print $8, $4, $5, $7 }' "$KSTALL/path"
}
