# SPDX-License-Identifier: GPL-2.0
# Interruptible, idle and stopped threads are in sleep.

record offcpu workload sleeper 10 20000
assert_near sleep "$(threads sleep comm sleeper)" 200000 1
assert_consistent

record threads plant idle 80
assert_near "sleep in TASK_IDLE" "$(threads sleep comm writer)" 80000 1

workload spinner 100000 &
kill -STOP $!
wait_until grep -q ') T ' "/proc/$!/stat"
record threads usleep 100000
assert_near "sleep while stopped" "$(threads sleep pid $!)" "$(status window_us)" 1
