# SPDX-License-Identifier: GPL-2.0
# A stack goes on through an exception in the kernel, also for a thread that was already asleep.

make_disk 500000
workload relay /dev/nullb0 &
wait_until is_asleep $! relay
record offcpu usleep 100000
wait

grep '^relay;' "$KSTALL/offcpu" | tee stacks
assert_near "the wait under write()" \
	"$(folded_sum stacks '^relay;(entry_SYSCALL_64|el0t_64_sync).*;vfs_write;.*;handle_mm_fault;.*\[fault\]')" \
	"$(status window_us)" 1
