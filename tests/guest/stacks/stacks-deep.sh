# SPDX-License-Identifier: GPL-2.0
# A stack of more than 64 frames is whole, root first, and free of tracing frames.

record offcpu plant deep 56
grep '^writer;.*\[blocked\] ' "$KSTALL/offcpu" >folded
assert_eq stacks "$(wc -l <folded)" 1
assert_near weight "$(folded_sum folded .)" 50000 1
assert_eq "frames of the recursion" "$(tr ';' '\n' <folded | grep -c ^plant_deep)" 56
assert_ge frames $(($(tr ';' '\n' <folded | wc -l) - 2)) 64
assert_grep '^writer;(entry_SYSCALL_64|el0t_64_sync).*;vfs_write;.*;plant_deep.*;schedule' folded
# A thread can be preempted in the kernel's own unwinder: only what follows the scheduler is tracing's.
assert_no_grep 'schedule;.*(traceiter|tracepoint|unwind|stack_trace)|[^ ] .* |;0x' "$KSTALL/offcpu"
assert_no_grep 'traceiter|tracepoint|unwind|stack_trace' folded

case $KERNEL in
rtdebug-amd64) assert_eq kernel_unwinder "$(status kernel_unwinder)" fp ;;
*-amd64) assert_eq kernel_unwinder "$(status kernel_unwinder)" orc ;;
*) assert_eq kernel_unwinder "$(status kernel_unwinder)" fp ;;
esac
