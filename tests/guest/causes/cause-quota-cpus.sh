# SPDX-License-Identifier: GPL-2.0
# cpu.max on two CPUs, read while the window is open.
# machine: icount2

. /tests/lib/causes.sh

has_been_held() {
	[ "$(cause_us spinner quota)" -ge "$1" ]
}

limit limited cpu max '10000 100000'
setting collect causes
for cpus in 1 2; do
	in_cgroup limited/below taskset $cpus workload spinner 25 >/dev/null &
done
for us in 50000 150000 250000; do
	wait_until has_been_held $us
done
then_lift limited wait
setting collect none
# The rest is queue: behind the reader, and behind the other CPU's turn on the one clock.
assert_ge "their quota" "$(cause_us spinner quota object /limited)" \
	$(($(threads runq+preempted comm spinner) * 70 / 100))
assert_le "their quota" "$(cause_us spinner quota)" $(($(cgroup_stat limited cpu.stat throttled_usec) * 105 / 100))
assert_consistent
