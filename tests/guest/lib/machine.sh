# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Disks, cgroups and workloads, which the reset after each case removes.

PLANTS=/sys/kernel/debug/kstall_test

# make_disk MICROSECONDS: /dev/nullb0 keeps its data, and serves each request in
# that much of the guest's own time.
make_disk() {
	modprobe null_blk gb=1 memory_backed=1 irqmode=2 completion_nsec=$(($1 * 1000))
}

# make_ext4 MICROSECONDS: on such a disk, mounted on /mnt.  Needs programs.
make_ext4() {
	make_disk "$1"
	mkfs.ext4 -q -E nodiscard,lazy_journal_init=1 /dev/nullb0 64M
	mount -t ext4 /dev/nullb0 /mnt
}

# make_cgroup PATH: with the memory controller, below /sys/fs/cgroup.
make_cgroup() {
	echo +memory >/sys/fs/cgroup/cgroup.subtree_control
	mkdir -p "/sys/fs/cgroup/$1"
}

# in_cgroup PATH COMMAND...
in_cgroup() {
	sh -c 'echo $$ >"/sys/fs/cgroup/$0/cgroup.procs" && exec "$@"' "$@"
}

# vmstat PATTERN: the sum of the counters whose whole name matches.
vmstat() {
	awk -v pattern="^($1)\$" '$1 ~ pattern { sum += $2 } END { print sum + 0 }' /proc/vmstat
}

# is_asleep PID COMM: the process has become COMM, and waits.
is_asleep() {
	grep -q "($2) [SD] " "/proc/$1/stat"
}

# start_workload ARGUMENT...: in the background, until it is ready for go.  Sets PID.
start_workload() {
	: >truth
	workload "$@" >truth &
	PID=$!
	wait_until grep -q '^ready:' truth
}

go() {
	kill -CONT "$PID"
}

# The cgroup "hoard" has 32 MB, which reclaim must write to a disk of 20 ms.
hoard_over_slow_swap() {
	make_disk 20000
	echo 2 >/sys/block/nullb0/queue/nomerges
	mkswap /dev/nullb0
	swapon /dev/nullb0
	trap 'kill "$HOARDER"; wait; swapoff /dev/nullb0' EXIT
	make_cgroup hoard
	echo $$ >/sys/fs/cgroup/hoard/cgroup.procs
	start_workload hoarder 32
	HOARDER=$PID
	echo $$ >/sys/fs/cgroup/cgroup.procs
}

# plant NAME ARGUMENT: have the test module do that in a process named "writer".
plant() {
	modprobe kstall_test
	workload writer "$PLANTS/plant" "$*"
}

# contend LOCK MILLISECONDS THREADS: each "contender" holds the lock that long.
contend() {
	modprobe kstall_test
	echo "$3" >"$PLANTS/contenders"
	echo 0 >"$PLANTS/total_wait_us"
	workload writers "$PLANTS/plant" "$1 $2" "$3"
	(cd "$PLANTS" && grep . ./*_wait_us) | sed 's|^\./||; s/:/: /'
}
