# SPDX-License-Identifier: GPL-2.0
# With more live threads than rows, the rest are summed in [lost].

setting max_threads 16
start_workload crowd 99
setting pids "$PID"
record offcpu usleep 1000000

assert_between lost_threads "$(status lost_threads)" 84 99
assert_near "the time of 100 threads" "$(threads total)" $((100 * $(status window_us))) 1
assert_near "the part under [lost]" "$(threads total comm '[lost]')" \
	$(($(status lost_threads) * $(status window_us))) 1
assert_consistent
