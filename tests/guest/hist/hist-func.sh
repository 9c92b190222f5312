# SPDX-License-Identifier: GPL-2.0
# func gives times, results, arguments and intervals, of kernel functions.
# needs: tool
# kernels: 6.12-amd64 6.1-arm64 latest-amd64

. /tests/lib/hist.sh
. /tests/lib/tool.sh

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
assert_refused 1 "several functions named name_show" kstall hist func name_show -d 0.1

assert_nothing_left
