# SPDX-License-Identifier: GPL-2.0
# Processes that come one at a time get the same few task addresses, and are all followed.

record threads workload forker 600 1 50000
assert_eq lost_untracked "$(status lost_untracked)" 0
assert_eq processes "$(threads rows comm job)" 600
assert_near "their sleep" "$(threads sleep comm job)" 30000000 1
