# SPDX-License-Identifier: GPL-2.0
# Remembered stacks and quick walks equal the kernel's own, also beside a second probe.
# machine: smp

verify_stacks
setting collect offcpu,offwake,locks
for second_probe in 0 1; do
	echo "$second_probe" >"$TRACING/events/sched/sched_switch/enable"
	echo "$second_probe" >"$TRACING/events/sched/sched_waking/enable"
	workload pipes 200 >truth
	contend mutex 2 4 >truth
	for _ in 1 2 3 4 5 6 7 8; do
		(dd if=/dev/vdb of=/dev/null bs=4k count=5 iflag=direct 2>/dev/null | cat) &
	done
	wait
done
echo 0 >"$TRACING/events/sched/enable"
setting collect none

assert_stacks_exact 800
if [ "$(status kernel_unwinder)" = orc ]; then
	assert_ge reused_stacks "$(status reused_stacks)" 400
fi
assert_no_grep 'traceiter|kst_|truncated' "$KSTALL/offwake"
