# SPDX-License-Identifier: GPL-2.0
# stat counts a command, a process, a cgroup or everything, and gives the ledger of the same time.
# machine: icount
# needs: tool

. /tests/lib/tool.sh
. /tests/lib/stat.sh

kstall stat --ledger --json -- sh -c 'workload spinner 200; workload counted 0 5000' >stat.json
assert_between "the command's faults" "$(counted page-faults)" 5000 5300
assert_near "its clock" "$(counted task-clock)" "$(jq .ledger.cpu_ns stat.json)" 5
assert_between "its shell's sleep" "$(jq .ledger.sleep_ns stat.json)" 200000000 300000000
assert_eq "a lacking counter" "$(counted cache-misses) $(jq .pmus[0].cache_miss_rate stat.json)" \
	"null null"

start_workload counted_twice 0 2000
stat_until_done -p "$PID,$PID"
assert_near "the faults of an old and a new thread" "$(counted page-faults)" 4000 1

make_cgroup inside
start_workload counted_twice 0 2000
echo "$PID" >/sys/fs/cgroup/inside/cgroup.procs
stat_until_done --cgroup inside
assert_near "the cgroup's faults" "$(counted page-faults)" 4000 1

start_workload counted_twice 0 5000
stat_until_done
assert_between "everyone's faults" "$(counted page-faults)" 10000 11000

assert_eq "the command's status" "$(exit_status kstall stat --ledger -- sh -c 'exit 7')" 7
assert_grep '^  cache-misses +not supported$' stdout
assert_grep '^  cpu +[0-9.]+ .s ' stdout
assert_refused 1 "neither top-down nor stall events" kstall stat --topdown -- touch ran
[ ! -e ran ] || fail "the command ran although --topdown was refused"
assert_refused 1 "no process has pid 99999" kstall stat -p 99999
assert_refused 1 "cannot open /sys/fs/cgroup/nowhere" kstall stat --cgroup nowhere
