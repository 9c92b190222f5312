# SPDX-License-Identifier: GPL-2.0
# A hot pthread mutex shows by process and address, with the thread that released it.

. /tests/lib/locks.sh

record locks workload hot_mutex 5 20
cat "$KSTALL/futexes"
set -- tgid "$(truth pid)" addr "$(truth address)"
assert_near "the planted wait" "$(truth waited_us)" 100000 2
assert_eq waits "$(total futexes count "$@")" 5
assert_near total_us "$(total futexes total_us "$@")" "$(truth waited_us)" 1
assert_near max_us "$(cells futexes max_us "$@")" 20000 2
assert_eq waker_pid "$(cells futexes waker_pid "$@")" "$(truth pid)"
assert_eq waker_comm "$(cells futexes waker_comm "$@")" hot_mutex
