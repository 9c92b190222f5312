# SPDX-License-Identifier: GPL-2.0
# Waiting for a slow swap disk inside reclaim is reclaim, not io.

make_disk 20000
echo 2 >/sys/block/nullb0/queue/nomerges
mkswap /dev/nullb0
swapon /dev/nullb0
trap 'kill "$PID"; wait; swapoff /dev/nullb0' EXIT
make_cgroup hoard
echo $$ >/sys/fs/cgroup/hoard/cgroup.procs
start_workload hoarder 32
echo $$ >/sys/fs/cgroup/cgroup.procs

record offcpu workload writer /sys/fs/cgroup/hoard/memory.reclaim 8M
assert_ge "the planted wait" "$(truth waited_us)" 50000
assert_near reclaim "$(threads reclaim comm writer)" "$(truth waited_us)" 2
assert_eq io "$(threads io comm writer)" 0
assert_consistent
