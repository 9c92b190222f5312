# SPDX-License-Identifier: GPL-2.0
# A fault that fails has no end, but what runs after it is not in a fault.

# samples_in BUCKET: their weight, in microseconds.
samples_in() {
	sed -n '/^\[samples\]/,/^\[objects\]/p' "$KSTALL/snapshot" | sed '1d;$d' >samples
	echo $(($(column_sum samples weight bucket "$1") / 1000))
}

setting sample_event cpu-clock
record faults,oncpu workload survivor 200
# Those are of the program's start.
allow_for_checkers 200
assert_le "samples in faults" "$(samples_in cpu_fault)" 5000
allow_for_checkers 40
assert_near "samples at work" "$(samples_in cpu)" 200000 5

setting sample_hz 9973
record faults,oncpu workload toucher 64
# A sample is known to be in a fault only inside handle_mm_fault(), which is most of it.
assert_between "samples in real faults, in percent of the ledger's time" \
	$((100 * $(samples_in cpu_fault) / $(threads cpu_fault))) 70 105
