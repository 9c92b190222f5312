# SPDX-License-Identifier: GPL-2.0
# User functions that end in a jump are timed, in later threads and children too; an int has a sign.
# needs: tool
# kernels: 6.12-amd64 6.1-arm64 latest-amd64

. /tests/lib/hist.sh

hist func /bin/workload:jump_by_name --linear 5ms -- workload jumper 2
assert_eq "a jump by name" "$(json "$BUCKET_LIST")" '[[10000,14999,4]]'
hist func /bin/workload:jump_by_pointer --linear 5ms -- workload jumper 2
assert_eq "a jump by pointer" "$(json "$BUCKET_LIST")" '[[20000,24999,4]]'
hist func /bin/workload:nap_and_fail --of retval -- workload jumper 1
assert_eq "an int" "$(json "$BUCKET_LIST")" '[[-1,-1,4]]'
# Perf would let a thread that exits take its process's counter along.
hist func /bin/workload:jump_by_name -- sh -c 'workload jumper 3 & workload jumper 3; wait'
assert_eq "the calls of children with threads" "$(json '[.count, .unreturned]')" '[12,0]'
assert_nothing_left
