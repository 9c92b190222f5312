# SPDX-License-Identifier: GPL-2.0
# The scheduler's presets give planted delays, for each kind of target and of bucket.
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/hist.sh

hist offcpu --where 'reason == "sleep"' -- workload sleeper 10 20000
assert_eq sleeps "$(json "$BUCKET_LIST")" '[[16385,32768,10]]'
assert_near "their mean" "$(json .mean)" 20000 1

hist runq --by comm,preempted --linear 5ms -- workload starve_woken 52
assert_eq "the starved wait" "$(group 'victim 0' '.percentiles."p99.9"')" '{"low":50000,"high":54999}'
hist slice --by comm -- workload starve_running 30
assert_near "the long stay" "$(group starve_running .total)" 30000 5

# Three processes sleep for different times; each target sees its own.
make_cgroup chosen
workload sleeper 10000 3000 >/dev/null &
first=$!
sh -c 'echo $$ >/sys/fs/cgroup/chosen/cgroup.procs; exec workload sleeper 10000 12000' >/dev/null &
wait_until is_asleep $! sleeper
hist offcpu --where 'reason == "sleep"' -p $first -d 0.1
assert_near "the mean with -p" "$(json .mean)" 3000 3
hist offcpu --where 'reason == "sleep"' --cgroup chosen -d 0.1
assert_near "the mean with --cgroup" "$(json .mean)" 12000 1

# The kernel's own events have no "selected".
hist syscalls:sys_enter_clock_nanosleep --of common_pid --exact -p $first -d 0.1
assert_eq "the pids with -p" "$(json '[.buckets[].low]')" "[$first]"
hist syscalls:sys_enter_clock_nanosleep --of common_pid --exact --cgroup chosen -d 0.1
assert_eq "the pids with --cgroup" "$(json '[.buckets[].low]')" "[$!]"
hist syscalls:sys_exit_read --of ret -- sh -c 'dd if=/dev/zero of=/dev/null bs=300 count=7; cat / || :'
assert_eq "reads of 300, and EISDIR" "$(json "$BUCKET_LIST | map(select(.[0] | IN(257, -21)))")" \
	'[[-21,-21,1],[257,512,7]]'
kill $first $!

hist offcpu --where 'reason == "sleep"' -i 0.107 -o picture.svg -- workload sleeper 12 20000
assert_eq "the intervals' sum" "$(jq -s 'map(.count) | add' json)" 12
assert_eq "the intervals' counts" "$(jq -sc 'map(.count)' json)" '[5,5,2]'
assert_grep '>count 12, mean 20.[0-9] ms' picture.svg
assert_nothing_left
