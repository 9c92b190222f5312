# SPDX-License-Identifier: GPL-2.0
# The lines of --print work in busybox for every kernel preset, and --from draws what they show.
# needs: tool
# kernels: 6.12-amd64 latest-amd64

. /tests/lib/hist.sh

# by_hand WORK ARGUMENT...: WORK runs in place of the script's sleep.
by_hand() {
	local work="$1"

	shift
	kstall hist --print "$@" >script
	PATH=/bin sh -ec ". /tests/lib/case.sh; . /tests/lib/hist.sh
		sleep() { $work >/dev/null; }; . ./script" >saved
	hist --from saved
}

by_hand 'workload sleeper 10 20000' offcpu --where 'comm == "sleeper" && reason == "sleep"'
assert_eq offcpu "$(json "$BUCKET_LIST")" '[[16385,32768,10]]'
by_hand 'workload starve_woken 50' runq --by comm
assert_near runq "$(group victim .total)" 50000 1
by_hand 'workload starve_running 30' slice --by comm
assert_near slice "$(group starve_running .total)" 30000 5

make_disk 5000
by_hand 'workload reader /dev/nullb0 10' io --linear 1ms
assert_eq io "$(json "$BUCKET_LIST")" '[[5000,5999,10]]'
make_cgroup mine
by_hand 'workload reader /dev/nullb0 3; in_cgroup mine workload reader /dev/nullb0 10' \
	iosize --cgroup mine
assert_eq iosize "$(json .total)" 40960
by_hand 'workload mapper /dev/nullb0 10' fault --where 'major == 1'
assert_eq fault "$(json "$BUCKET_LIST")" '[[4097,8192,10]]'
by_hand 'fill_cache small 12' reclaim --of nr_reclaimed
assert_between reclaim "$(json .total)" 1024 2048
by_hand 'fill_cache small 12' shrink
assert_between shrink "$(json .total)" 1024 2048

modprobe kstall_test
by_hand 'contend mutex 20 2' lock --where 'comm == "contender" && us > 1000'
assert_near lock "$(json .total)" "$(cat "$PLANTS/total_wait_us")" 1
by_hand 'plant outer 10' func plant_inner --of retval
assert_eq func "$(json "$BUCKET_LIST")" '[[-22,-22,1]]'
by_hand 'workload caller 2 1' func /bin/workload:descend
assert_eq "a user function" "$(json "$BUCKET_LIST")" '[[8193,16384,2]]'

/usr/sbin/mkfs.ext4 -q /dev/nullb0 16M
modprobe ext4
mount -t ext4 /dev/nullb0 /mnt
by_hand 'workload fsyncer /mnt/file 3' fs ext4
assert_eq fs "$(group ext4_sync_file .count)" 3
assert_nothing_left
