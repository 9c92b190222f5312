# SPDX-License-Identifier: GPL-2.0
# With proxy execution a mutex's waiter stays on the run queue, but it waits for the lock.
# kernels: proxy-arm64
# needs: slow

. /tests/lib/locks.sh

zcat /proc/config.gz >config
assert_grep '^CONFIG_SCHED_PROXY_EXEC=y' config
record locks duel mutex:idle 50 mutex
assert_staged lock "$(threads lock comm waiter)" 50000
assert_le preempted "$(threads preempted comm waiter)" 1000
assert_holder holder sleep
assert_consistent
