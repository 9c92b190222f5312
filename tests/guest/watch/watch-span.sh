# SPDX-License-Identifier: GPL-2.0
# --span explains each long call of a function, however many threads have come and gone.
# needs: tool
# kernels: 6.*-amd64 !debug-amd64
# timeout: 600

. /tests/lib/watch.sh
. /tests/lib/hist.sh

assert_refused 1 "no function 'nonesuch'" kstall watch --over 1s --span nonesuch -- workload sleeper 1 1
assert_refused 2 'needs a program' kstall watch --over 1s --span sleep_us

kstall watch --over 50ms --span "$(which workload):sleep_us" --json -- \
	sh -c 'workload sleeper 20 10000; workload sleeper 1 80000 >truth' >reports 2>notes
assert_roots sleeper sleeper timer
assert_near "its time" "$(reported '.[0].total_ns / 1000 | floor')" "$(truth sleep_us)" 1
assert_eq "its missing time" "$(reported '.[0].path.missing_ns')" 0

kstall watch --over 50ms --span pthread_mutex_lock -- workload scene mutex,pipe_write stop 100 command >screen
cat screen
assert_grep 'A span of victim .* took 10[0-9] ms\. In it, victim waited .* mutex\.' screen

start_watch --over 50ms --span "$(which workload):sleep_us" --json
for _ in 1 2 3; do
	workload swarm 3000 >/dev/null
	sleep 16
done
workload sleeper 1 80000 >truth
stop_watch
assert_roots sleeper sleeper timer
assert_grep ' 0 missed' notes
assert_nothing_left
