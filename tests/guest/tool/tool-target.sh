# SPDX-License-Identifier: GPL-2.0
# Each kind of target selects its threads, and a run ends when and how it should.
# machine: icount
# needs: tool

. /tests/lib/tool.sh

names() {
	kstall report run --view threads --json | jq -r '[.threads[].comm] | sort | join(" ")'
}

make_cgroup inside
workload sleeper 1 1000000000 >/dev/null &
sleeper=$!
sleep 1000 &
echo $! >/sys/fs/cgroup/inside/cgroup.procs
wait_until is_asleep $! sleep
wait_until is_asleep $sleeper sleeper

kstall record -o run -p $sleeper -d 2
assert_eq "the threads of -p" "$(names)" sleeper
assert_between "-d 2" "$(status window_us)" 2000000 2900000
assert_near sleep "$(thread_us run sleeper sleep)" "$(status window_us)" 1

kstall record -o run --cgroup inside -d 0.1
assert_eq "the threads of --cgroup" "$(names)" sleep

kstall record -o run -d 0.1 --collect threads
names >all
assert_grep 'kthreadd .* sleep sleeper' all
assert_no_grep '^\[waits\]' run

assert_eq "the command's status" "$(exit_status kstall why -- sh -c 'exit 7')" 7
assert_grep '^1 thread over' stdout
# shellcheck disable=SC2016
assert_eq "a killed command's status" "$(exit_status kstall why -- sh -c 'kill -9 $$')" 137

assert_eq "the status after -d" "$(exit_status kstall record -o run -d 0.5 -- workload sleeper 1 1000000000)" 0
assert_eq "sleepers left" "$(pidof sleeper)" $sleeper

kstall record -o /dev/stdout -- sh -c 'ls -l /proc/self/fd/' 2>open-files | cat >run
assert_eq "a piped recording's first line" "$(head -n 1 run)" "kstall-snapshot 1"
assert_grep ' 2 -> /tmp/open-files' open-files
assert_no_grep 'session|socket' open-files
