# SPDX-License-Identifier: GPL-2.0
# On the same spike, kstall's two parts are rtla timerlat's: up to the interrupt, and up to the thread.
# kernels: rt-amd64
# needs: programs

. /tests/lib/spikes.sh

# agrees KIND CAUSE
agrees() {
	local rtla irq_us thread_us

	rtla timerlat top -q -d 100s >rtla.out &
	rtla=$!
	wait_until pidof timerlat/0
	setting pids "$(pidof timerlat/0)"
	setting collect timeline,offcpu
	spike "$1"
	kill -INT $rtla
	wait $rtla
	cat rtla.out "$KSTALL/frozen" "$KSTALL/path"
	irq_us=$(awk -F '|' '/^ *0 #/ { split($2, us, " "); print us[4] }' rtla.out)
	thread_us=$(awk -F '|' '/^ *0 #/ { split($3, us, " "); print us[4] }' rtla.out)
	assert_ge "timerlat's spike" "$thread_us" $((SPIKE_US - 1000))
	assert_between "the stall" "$(cells frozen us)" $((thread_us - 30)) $((thread_us + 1))
	assert_between "its part before the wakeup" "$(total path us bucket sleep)" \
		$((irq_us - 30)) $((irq_us + 30))
	assert_eq "its cause" "$(cells path cause | sed -n 1p)" "$2"
	setting collect none
}

modprobe kstall_test
setting freeze_us 1000
setting freeze_causes late_timer
agrees irqs-off irqs_off
agrees long-hardirq hardirq
agrees preempt-off preempt_off
