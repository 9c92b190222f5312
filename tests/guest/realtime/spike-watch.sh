# SPDX-License-Identifier: GPL-2.0
# watch says in one sentence what each of cyclictest's spikes was.
# kernels: rt-amd64
# needs: tool

. /tests/lib/spikes.sh
. /tests/lib/watch.sh

# says KIND PATTERN [OPTION...]
says() {
	local kind="$1" pattern="$2"

	shift 2
	start_cyclictest "$@"
	start_watch --over 1ms --cause late_timer --json -p "$CYCLICTEST"
	spike "$kind"
	stop_watch
	stop_cyclictest
	reported '.[].verdict.text' >said
	cat said
	assert_eq reports "$(wc -l <said)" 1
	assert_grep "$pattern" said
	assert_spike "$(reported '.[0].total_ns / 1000 | floor')"
}

says thread '^cyclictest spent .* ms waiting for a CPU that culprit had\.$'
says long-hardirq '^cyclictest spent .* ms held up by the interrupt irq_work\.$'
says irqs-off '^cyclictest spent .* ms held up by culprit, which had interrupts off in burn_locked\.$'
says preempt-off '^cyclictest spent .* held up by culprit, which had preemption off in burn_unpreempted\.$'
says softirqs-off 'ktimers/0, .* kernel lock .* culprit held it, running with an inherited priority' \
	--posix_timers
