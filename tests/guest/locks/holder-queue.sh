# SPDX-License-Identifier: GPL-2.0
# Eight threads that each run for 5 ms under a mutex make a long queue behind running holders.

. /tests/lib/locks.sh

allow_for_checkers 5
record locks contend mutex:running 5 8
assert_near "the planted wait" "$(planted_wait)" 140000 10
assert_holder contender cpu
assert_eq waits "$(cells locks count caller plant_mutex)" 7
assert_eq max_waiters "$(cells locks max_waiters caller plant_mutex)" 7
assert_near total_us "$(cells locks total_us caller plant_mutex)" "$(planted_wait)" 1
