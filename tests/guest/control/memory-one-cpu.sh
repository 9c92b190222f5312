# SPDX-License-Identifier: GPL-2.0
# With one CPU, which has the largest ring, a window with everything takes 33 MiB at most.

setting collect all,timeline
assert_between memory_kb "$(status memory_kb)" 1024 $((33 * 1024))
