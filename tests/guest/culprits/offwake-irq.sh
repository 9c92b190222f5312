# SPDX-License-Identifier: GPL-2.0
# A sleeper that shares its CPU with a spinner is woken by the interrupt, never by the spinner.

workload spinner 1000 >/dev/null &
record offwake workload sleeper 10 10000
kill $!
grep '^sleeper;.*do_nanosleep' "$KSTALL/offwake" >naps
is_realtime && timer=$(timer_thread) || timer='\[irq\]'
assert_near "naps that a timer ends" \
	"$(folded_sum naps "\[sleep\];--;.*hrtimer_wakeup;.*;$timer ")" 100000 2
assert_no_grep spinner naps

# The spinner is often in a system call when the timer fires.
sed 's/.*;--;//' naps >wakers
assert_no_grep 'sys_|syscall|el0_svc' wakers
grep '\[preempted\]' "$KSTALL/offwake" >preempted
assert_no_grep ';--;' preempted
