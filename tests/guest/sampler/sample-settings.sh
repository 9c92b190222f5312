# SPDX-License-Identifier: GPL-2.0
# Events are sampled side by side, and one that the CPU lacks is refused by name.
# kernels: * !clang-arm64

allow_for_checkers 20

assert_eq sampler "$(status sampler)" off
assert_fails setting sample_event cpu-clock,bogus
assert_grep "last_error: sample_event: 'bogus' is unknown" "$KSTALL/status"
assert_fails setting sample_event cache-misses
assert_grep "last_error: sample_event: this CPU can't sample cache-misses" "$KSTALL/status"
assert_fails setting sample_hz 10001
assert_fails setting sample_hz 0

record oncpu workload spinner 10
if [ "$(uname -m)" = x86_64 ]; then
	assert_grep '^sample_fallback: cpu-clock' "$KSTALL/status"
	assert_fails setting sample_event cycles
else
	assert_eq "the default" "$(status sampled_events)" cycles
	# Event 8 is the architecture's number for instructions.
	setting sample_event "Instructions, r08"
	record oncpu workload spinner 100
	assert_near instructions "$(samples weight event instructions)" 100000000 10
	assert_near r8 "$(samples weight event r8)" 100000000 10
	setting sample_event r8,r11,r23,r24,r3c,r1,r2,r3
	assert_fails setting collect oncpu
	assert_grep 'last_error: no counter is free for r' "$KSTALL/status"
fi

reload sample_event=page-faults,cpu-clock sample_hz=2000
record offcpu,oncpu workload toucher 16
assert_near faults "$(folded_sum "$KSTALL/oncpu" '^toucher;\[user\] ')" 4096 2
record offcpu,oncpu workload spinner 100
assert_near "clock samples" "$(samples count event cpu-clock)" 200 10
# Under the checkers its system calls take most of its time.
has_checkers || assert_near "wall time" "$(folded_sum "$KSTALL/wall" '^spinner;\[user\] ')" 100000 10

setting sample_event page-faults
setting collect offcpu,oncpu
assert_fails setting sample_event cpu-clock
assert_fails cat "$KSTALL/wall"
assert_grep 'last_error: wall: page-faults is no measure of time' "$KSTALL/status"
