# SPDX-License-Identifier: GPL-2.0
# Spinlocks and rwlocks have their waits and no holder, also where an interrupt spins during a wait.
# machine: smp
# kernels: 6.* latest-* !rt-amd64 !rtdebug-amd64 !clang-arm64

. /tests/lib/locks.sh

record locks contend rwlock 100 3
cat "$KSTALL/locks"
assert_eq "waits for the rwlock" "$(total locks count type rwlock caller plant_rwlock)" 2
assert_near "their time" "$(total locks total_us caller plant_rwlock)" "$(truth total_wait_us)" 10
assert_eq "its holder" "$(cells holders holder_comm type rwlock | sort -u)" unknown

# The kernel does not report a spinlock's first waiter.
record locks contend spinlock 100 3
cat "$KSTALL/locks"
assert_between "waits for the spinlock" "$(total locks count type spinlock caller plant_spinlock)" 1 2
assert_near "the longest" "$(cells locks max_us caller plant_spinlock)" "$(truth last_wait_us)" 10
assert_eq "its holder" "$(cells holders holder_comm type spinlock | sort -u)" unknown

echo 'hist:keys=pid,comm:vals=us if type == "spinlock" && us > 90000' >"$EVENTS/lock/trigger"
record locks contend rwlock:interrupts 100 4
cat "$KSTALL/locks" "$EVENTS/lock/hist"
assert_eq "waits for the rwlock" "$(total locks count type rwlock caller plant_rwlock)" 3
assert_near "their time" "$(total locks total_us caller plant_rwlock)" "$(truth total_wait_us)" 10
# Four holders interrupt three CPUs each, of which two are reported.
spun=$(total locks total_us type spinlock caller contend_in_interrupt)
assert_between "the interrupts' waits" "$(total locks count caller contend_in_interrupt)" 8 12
assert_between "their time" "$spun" 800000 "$(truth irq_wait_us)"
assert_near "their events" "$(hist_sum "$EVENTS/lock/hist" us 'pid: +0, comm: \[irq\]')" "$spun" 1
assert_consistent
