# SPDX-License-Identifier: GPL-2.0
# The frozen stall is cyclictest's spike, from when its timer was due, and its path names the cause.
# kernels: rt-amd64 6.12-amd64
# needs: programs

. /tests/lib/spikes.sh

allow_for_checkers 10

# explains KIND 'COMM CAUSE OBJECT BY' [OPTION...]
explains() {
	local kind="$1" step="$2"

	shift 2
	echo "== $kind"
	setting freeze_us 1000
	setting freeze_causes late_timer
	setting collect timeline,offcpu
	start_cyclictest "$@"
	setting pids "$CYCLICTEST"
	setting freeze 0
	spike "$kind"
	stop_cyclictest
	assert_eq freeze "$(cat "$KSTALL/freeze")" 1
	cat "$KSTALL/frozen" "$KSTALL/path"
	assert_spike "$(cells frozen us cause late_timer)"
	assert_eq "its cause" "$(first_step)" "$step"
	assert_ge "that step" "$(cells path us | sed -n 1p)" $((MAX_US * 85 / 100))
	setting collect none
}

explains thread 'cyclictest queue - culprit'
explains long-hardirq 'cyclictest hardirq irq_work -'
explains irqs-off 'cyclictest irqs_off burn_locked culprit'
explains preempt-off 'cyclictest preempt_off burn_unpreempted culprit'
is_realtime || exit 0

# A POSIX timer runs in a thread, which needs the lock that keeps softirqs off.
explains softirqs-off 'culprit work - -' --posix_timers
assert_grep 'culprit \[boosted\]$' "$KSTALL/path"
assert_grep '^# The first step kept ktimers/0 .* kernel_lock' "$KSTALL/path"
