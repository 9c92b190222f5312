# SPDX-License-Identifier: GPL-2.0
# Two leaf functions at 3:1 get 75% and 25%, under their caller, and the weights add up.
# kernels: * !clang-arm64

profile three_to_one 100
assert_share ';vfs_write;.*;plant_write;.*take_turns;burn_thrice ' 75 3
assert_share ';vfs_write;.*;plant_write;.*take_turns;burn_open ' 25 3
# An NMI can also fall in perf's own part of the tick.
grep -v perf_event_task_tick profile >others
assert_no_grep 'take_turns;take_turns|perf_|armv8pmu|kst_|\[truncated\]' others
assert_eq sampler "$(status sampler)" "$(expected_sampler)"
# Under icount a cycle is a nanosecond, but arm64 stops counting while it takes a sample.
assert_near weight $(($(folded_sum profile .) / 1000)) "$(threads cpu comm writer)" 5
assert_near samples "$(samples count)" $(($(status window_us) / 100)) 15
assert_eq "lost samples" "$(status lost_samples) $(status lost_throttles)" "0 0"

profile softirq 100
assert_share ';take_turns;raise_tasklet;.*;burn_softirq ' 25 3
assert_near "softirq weight" "$(samples weight context softirq)" \
	"$(folded_sum profile burn_softirq)" 10
