# SPDX-License-Identifier: GPL-2.0
# A thread that the kernel adds to a process has no user stack, though it has its creator's registers.
# machine: icount
# needs: tool
# kernels: 6.12-* latest-* !debug-amd64 !clang-arm64

. /tests/lib/user.sh

modprobe vhost_vsock
/programs/pie vhost 900000000 &
wait_until is_asleep $! pie
kstall record -o run --collect offcpu,user -- sh -c '/programs/fp vhost'
fold offcpu
assert_nap fp "$ROOT;main;add_worker;outer;inner;nap"
assert_near "the sleep of vhost's new thread, with only kernel frames" \
	"$(folded_sum folded '^vhost-[0-9]+;(ret_from_fork[^;]*;)+vhost_task_fn;.*\[sleep\]')" 50000 5

kstall record -o run --collect offcpu,user -p $! -d 0.05
fold offcpu
assert_near "that of one that sleeps through the window" \
	"$(folded_sum folded '^vhost-[0-9]+;(ret_from_fork[^;]*;)+vhost_task_fn;')" "$(value window_us run)" 1
