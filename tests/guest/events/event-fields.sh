# SPDX-License-Identifier: GPL-2.0
# An event describes the thread that it is about, not the one that was running.

make_cgroup app
setting cgroup /app
trigger() {
	echo "hist:keys=$1:vals=us if comm == \"victim\" && reason == \"futex\"" \
		>>"$EVENTS/offcpu/trigger"
}
trigger tgid,cgroup_id,selected
trigger waker_pid,waker_comm
trigger stack_id,wchan.sym
echo 'hist:keys=waker_pid,waker_comm,selected:vals=us if comm == "sleeper" && us > 9000' \
	>>"$EVENTS/offcpu/trigger"

in_cgroup app workload futex 40 >truth
workload sleeper 1 10000
cat "$EVENTS/offcpu/hist" >hist

pid=$(truth pid)
waited=$(truth victim_us)
assert_near "the planted wait" "$waited" 40000 3
cgroup=$(stat -c %i /sys/fs/cgroup/app)
assert_near "by process and cgroup" \
	"$(hist_sum hist us "tgid: +$pid, cgroup_id: +$cgroup, selected: +1 ")" "$waited" 1
assert_near "by waker" "$(hist_sum hist us "waker_pid: +$pid, waker_comm: futex ")" "$waited" 1
assert_near "by wchan" "$(hist_sum hist us 'wchan: .* _*futex_')" "$waited" 1
is_realtime && timer="[0-9]+, waker_comm: $(timer_thread)" || timer='0, waker_comm: \[irq\]'
assert_near "an unselected sleep that a timer ends" \
	"$(hist_sum hist us "waker_pid: +$timer *, selected: +0")" 10000 2

id=$(sed -n 's/^{ stack_id: *\([0-9]*\),.*/\1/p' hist)
assert_grep "^$id .*do_futex;futex_wait" "$KSTALL/stacks"
