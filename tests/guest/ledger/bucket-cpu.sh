# SPDX-License-Identifier: GPL-2.0
# Spinning is cpu, and nothing else.

allow_for_checkers 20

record offcpu workload spinner 100
assert_near cpu "$(threads cpu comm spinner)" "$(truth cpu_us)" 1
assert_near total "$(threads total comm spinner)" 100000 3
assert_consistent
