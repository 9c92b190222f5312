# SPDX-License-Identifier: GPL-2.0
# Timed waits that a thread ends at last are one wait: a stall if the two take turns, as for a GIL.

. /tests/lib/causes.sh

assert_waited mutex holder workload futex_of turns 33
assert_eq "its count" "$(total causes count comm waiter bucket futex)" 1
assert_near "its length" "$(total causes max_us comm waiter cause mutex)" "$(truth waited_us)" 3

assert_waited condition holder workload futex_of chores 33
assert_eq "a worker's stall" "$(cause_us waiter mutex)" 0
assert_consistent
