# SPDX-License-Identifier: GPL-2.0
# A running thread that loses the CPU for 50 ms has 50 ms of preempted.

record offcpu workload starve_running 50
assert_near preempted "$(threads preempted comm victim)" 50000 1
assert_le "runq + sleep" "$(threads runq+sleep comm victim)" 500
assert_consistent
