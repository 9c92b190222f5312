# SPDX-License-Identifier: GPL-2.0
# Runs share the machine with each other and with other people's triggers, and leave nothing behind.
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/hist.sh
. /tests/lib/tool.sh

trigger offcpu 'keys=comm if reason == "sleep"'
kstall hist offcpu --where 'comm == "sleeper" && reason == "sleep"' --json >first &
first=$!
kstall hist func hrtimer_nanosleep --where 'comm == "sleeper"' --json >second &
second=$!
wait_until is_counting $first
wait_until is_counting $second
workload sleeper 10 20000
assert_refused 1 "functions is held by kstall \(pid $second\)" kstall hist func vfs_read -d 1
kill -INT $first $second
wait $first
wait $second
assert_eq "the counts after Ctrl-C" "$(jq .count first second | xargs)" "10 10"
assert_eq "the other trigger's count" "$(counted offcpu hitcount 'comm: sleeper')" 10
: >"$EVENTS/offcpu/trigger"

# The settings come back at once after kill -9, and the guards clear the rest.
kstall hist func vfs_read -p $$ &
first=$!
kstall hist func /bin/workload:descend &
second=$!
wait_until is_counting $first
wait_until is_counting $second
kill -KILL $first $second
wait
assert_eq "the settings" "$(cat "$KSTALL/functions" "$KSTALL/pids")" ""
assert_nothing_left
assert_eq "a command's status" "$(exit_status kstall hist slice -- sh -c 'exit 7')" 7

assert_refused 2 "no field 'colour'; choose from comm, pid, .*prev_comm" kstall hist runq --by colour -d 1
assert_refused 2 "Field not found; the fields are comm" kstall hist runq --where 'colour == 1' -d 1
assert_refused 2 "refused the filter" kstall hist runq --where 'us > 1:traceoff' -d 1
assert_refused 1 "no event sched:absent" kstall hist sched:absent --of pid -d 1
assert_refused 1 "absent is unknown, inlined" kstall hist func absent -- touch ran
assert_refused 1 "not MariaDB" kstall hist query -p $$ -d 1
[ ! -e ran ] || fail "the command of a refused run was started"

hist fault --of addr --exact --entries 128 -- workload toucher 1
assert_eq "the faults kept" "$(json '.buckets | length')" 128
assert_between "those dropped" "$(json .dropped)" 128 256
assert_grep 'found no room.*raise --entries' truth
setting max_threads 100
hist func vfs_read -- workload listeners 130 100
assert_eq "missed returns" "$(json .missed)" 30
assert_grep "30 calls .* raise the module's max_threads" truth
assert_nothing_left
