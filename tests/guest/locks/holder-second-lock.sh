# SPDX-License-Identifier: GPL-2.0
# A holder that waits for a second lock is in lock, and that lock has a holder of its own.

. /tests/lib/locks.sh

setting collect locks
expect_contenders 3
enter root rwsem:blocked 50
enter middle mutex:rwsem 0
enter waiter mutex 0
await_actors
setting collect none

cat "$KSTALL/holders"
assert_staged "middle in lock" "$(total holders lock type mutex holder_comm middle)" 50000
assert_blocked_at middle 'plant_mutex;.*plant_rwsem;.*(down|rwbase)_write'
assert_near "root in blocked" "$(total holders blocked type rwsem holder_comm root)" 50000 2
