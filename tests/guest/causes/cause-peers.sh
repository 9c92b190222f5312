# SPDX-License-Identifier: GPL-2.0
# A full pipe or socket has a reader, and a file lock a holder; a wait for data is no stall.

. /tests/lib/causes.sh

assert_waited pipe_write peer workload peer pipe_write 50
assert_waited socket_write peer workload peer unix_write 50
assert_waited file_lock peer workload peer semaphore 50
for kind in flock posix; do
	assert_waited file_lock peer workload peer $kind 50
	assert_eq "its file" "$(cells causes object cause file_lock)" planted.lock
	assert_waiting file_lock peer peer $kind
done
assert_waiting pipe_write peer peer pipe_write
assert_waiting socket_write peer peer unix_write

assert_waited pipe_read - workload peer pipe_read 50
assert_waited socket_read - workload peer unix_read 50
assert_waited poll - workload peer poll 50
assert_waited poll - workload peer epoll 50
assert_waiting pipe_read - peer pipe_read
assert_waiting poll - peer epoll
assert_consistent

# The process that took the lock is gone, and the waiter gives up.
sh -c 'exec 9>orphan.lock; workload locker 9; workload named orphan 5000000 &' >/dev/null
record causes sh -c 'exec 9>orphan.lock; timeout 1 workload locker 9 || true'
assert_ge "the wait for the orphan" "$(cause_us locker file_lock object orphan.lock)" 900000
assert_near "the orphan's part" "$(owner_us locker orphan)" "$(cause_us locker file_lock)" 1
