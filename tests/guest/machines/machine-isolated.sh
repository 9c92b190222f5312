# SPDX-License-Identifier: GPL-2.0
# On a nohz_full CPU, a thread's time is exact, and kstall brings neither the tick nor interrupts back.
# machine: isolated
# kernels: rt-amd64

interrupts() {
	awk '$1 ~ /^(LOC|IWI|RES|CAL):/ { sum += $3 } END { print sum }' /proc/interrupts
}

assert_eq nohz_full "$(cat /sys/devices/system/cpu/nohz_full)" 1
setting collect all,timeline,-oncpu
taskset -c 1 workload spinner 700 >truth &
usleep 200000
before=$(interrupts)
cat "$KSTALL/snapshot" >/dev/null
usleep 200000
assert_le "its interrupts, where a tick would make 50" $(($(interrupts) - before)) 5
wait
setting collect none
assert_near cpu "$(threads cpu comm spinner)" 700000 2
assert_consistent
