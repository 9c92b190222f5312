# SPDX-License-Identifier: GPL-2.0
# A lock of user space is a mutex and has an owner; whatever else a futex stands for is no stall.

. /tests/lib/causes.sh

for kind in mutex timed checked robust pi read write write-read rust; do
	assert_waited mutex holder workload futex_of $kind 50
done
for kind in condition semaphore barrier counter parker; do
	assert_waited condition - workload futex_of $kind 50
done
assert_waited child - workload joiner 50
assert_consistent

record causes workload handover 80 20
assert_near "the first holder's part" "$(owner_us waiter first)" 80000 3
assert_near "the second's" "$(owner_us waiter second)" 20000 3

for kind in mutex robust pi read write; do
	assert_waiting mutex holder futex_of $kind
done
# Only its waker could tell.
assert_waiting condition - futex_of rust
assert_waiting condition - futex_of forged
assert_no_grep init "$KSTALL/owners"
