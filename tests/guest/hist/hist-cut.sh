# SPDX-License-Identifier: GPL-2.0
# Waits that began before the run, or have not ended, are shown beside the buckets.
# needs: tool
# kernels: 6.12-amd64 6.1-arm64 latest-amd64

. /tests/lib/hist.sh
. /tests/lib/locks.sh

# assert_cut KIND COUNT LOW HIGH: their mean lies between these, in ms.
assert_cut() {
	assert_eq "the count of $1" "$(json ".$1.count")" "$2"
	assert_between "the mean of $1" "$(json ".$1.total / $2 / 1000")" "$3" "$4"
}

# during DELAY COMMAND ARGUMENT...: COMMAND runs that many seconds into a run, which ends 0.1 s later.
during() {
	local delay="$1" command="$2" run

	shift 2
	kstall hist --json "$@" >json &
	run=$!
	wait_until is_counting $run
	sleep "$delay"
	eval "$command"
	sleep 0.1
	kill -INT $run || : # it ends with its target
	wait $run
}

hist offcpu -d 0.01 # reads the programs from the host
workload named early 1000000000 >/dev/null &
early=$!
workload named stuck 1000000000 >/dev/null &
stuck=$!
wait_until is_asleep $stuck stuck
during 0.3 "kill $early" offcpu -p $early,$stuck --by comm --where 'reason == "sleep"' -o picture.svg
assert_cut began_before 1 300 400
assert_cut unfinished 1 400 550
assert_eq groups "$(json '[.groups[] | [.key, .count, .began_before.count, .unfinished.count]] | sort')" \
	'[["early",0,1,0],["stuck",0,0,1]]'
assert_grep '1 unfinished' picture.svg
hist offcpu -p $stuck --where 'reason == "io"' -d 0.1
assert_eq "those of another reason" "$(json .unfinished.count)" 0
hist offcpu -p $stuck --by waker_comm -d 0.1
assert_eq "a waker that has not come" "$(group '[unknown]' .unfinished.count)" 1
kstall hist offcpu -p $stuck -d 0.07 | tee text
assert_grep '^ +65,537 +131,072 +0 .*1 unfinished' text

# Beside a window, and beside a run that keeps asking, each interval shows it once.
setting collect offcpu
kstall hist offcpu -i 0.02 >/dev/null &
wait_until is_counting $!
hist offcpu --where 'comm == "stuck"' -i 0.1 -d 0.25 -o picture.svg
assert_eq "in each interval" "$(jq -sc 'map(.unfinished.count)' json)" '[1,1,1]'
assert_eq "in the picture" "$(grep -c '[( ]1 unfinished)' picture.svg)" 1
kill -INT $!
wait $!
setting collect none
assert_near "the window's sleep" "$(threads sleep comm stuck)" "$(status window_us)" 1
kill $stuck

# The tool has to outrank the spinner, which is real-time.
/usr/bin/chrt -Rf 99 kstall hist runq --where 'comm == "victim"' --json -d 0.2 -- \
	workload starve_woken 250 >json
assert_cut unfinished 1 150 205

modprobe kstall_test
hist func plant_outer,plant_inner -d 0.2 -- workload writer "$PLANTS/plant" "outer 1500"
assert_eq "open calls" "$(group plant_outer '[.count, .unfinished.count]')" '[0,1]'
assert_between "their length" "$(group plant_outer '.unfinished.total / 1000')" 190 210

expect_contenders 2
enter holder mutex:blocked 20000
enter waiter mutex 0
hist lock --where 'comm == "waiter" && type == "mutex"' -d 0.2
assert_cut unfinished 1 200 260
await_actors
expect_contenders 2
enter holder mutex:blocked 15000
enter waiter mutex 0
during 0 await_actors lock --where 'comm == "waiter"'
assert_cut began_before 1 5000 15000

make_disk 1000000
hist io --by disk,op -d 0.2 -- workload reader /dev/nullb0 1
assert_eq "an open request" "$(group 'nullb0 read' .unfinished.count)" 1
assert_cut unfinished 1 190 210
hist fault --where 'major == 1' -d 0.2 -- workload mapper /dev/nullb0 1
assert_cut unfinished 1 190 210
workload mapper /dev/nullb0 1 >/dev/null &
reader=$!
wait_until is_asleep $reader mapper
during 0 "wait $reader" fault -p $reader
assert_cut began_before 1 500 1000
workload reader /dev/nullb0 1 >/dev/null &
reader=$!
wait_until is_asleep $reader reader
during 0 "wait $reader" io
assert_cut began_before 1 500 1000

rmmod null_blk
hoard_over_slow_swap
hist reclaim --by kind -d 0.05 -- workload writer /sys/fs/cgroup/hoard/memory.reclaim 24M
assert_eq "an open episode" "$(group memcg .unfinished.count)" 1
assert_nothing_left
