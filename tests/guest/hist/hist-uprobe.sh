# SPDX-License-Identifier: GPL-2.0
# func gives times, results, arguments and intervals, of user functions.
# needs: tool
# kernels: 6.12-amd64 6.1-arm64 latest-amd64

. /tests/lib/hist.sh

hist func /bin/workload:descend --linear 5ms --where 'arg1 == 77' -- workload caller 2 3
assert_eq "a recursion's levels" "$(json "$BUCKET_LIST")" \
	'[[10000,14999,2],[20000,24999,2],[30000,34999,2]]'
hist func /bin/workload:descend --of retval --by comm -- workload caller 1 2
assert_eq "its results" "$(group caller "$BUCKET_LIST")" '[[-2,-2,1],[-1,-1,1]]'
hist func /bin/workload:descend --of interval -- workload caller 4 1
assert_eq "its intervals" "$(json .count)" 3
assert_near "their mean" "$(json .mean)" 20000 2
hist func /bin/workload:job_begin,workload:job_end -- workload caller 3 2
assert_eq "USDT pairs" "$(json .count)" 3
assert_near "their mean" "$(json .mean)" 20000 2
hist func /bin/workload:descend@@VERSION_1.0 -- workload caller 1 2
assert_eq "the calls of a name with a version" "$(json .count)" 2
assert_nothing_left
