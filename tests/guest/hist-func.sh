# SPDX-License-Identifier: GPL-2.0
# func gives times, results, arguments and intervals, of kernel and of user functions.
# needs: tool
# kernels: 6.12-amd64 6.1-arm64 latest-amd64

. /tests/lib/hist.sh

modprobe kstall_test
hist func plant_outer,plant_inner -- workload writer "$PLANTS/plant" "outer 30"
assert_near outer "$(group plant_outer .mean)" 30000 1
assert_near inner "$(group plant_inner .mean)" 10000 1
hist func plant_inner --of retval -- workload writer "$PLANTS/plant" "outer 10"
assert_eq "its result" "$(json "$BUCKET_LIST")" '[[-22,-22,1]]'
hist func vfs_read --of arg2 --exact -- dd if=/dev/zero of=/dev/null bs=300 count=7
assert_eq "the sizes read" "$(json "$BUCKET_LIST | map(select(.[0] == 300))")" '[[300,300,7]]'
hist func hrtimer_nanosleep --of interval -- workload sleeper 5 20000
assert_eq intervals "$(json .count)" 4
assert_near "their mean" "$(json .mean)" 20000 1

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
assert_nothing_left
