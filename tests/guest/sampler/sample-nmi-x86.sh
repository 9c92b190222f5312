# SPDX-License-Identifier: GPL-2.0
# On x86, NMIs see inside masked code and interrupt handlers.
# kernels: 6.12-amd64 rtdebug-amd64

plant nmi-pmu 1
for us in 5 2000; do
	profile locked $us
	assert_share ';take_turns;burn_locked ' 25 5
	assert_no_grep 'irqs-off' profile
	# Lockdep masks interrupts for its own work.
	assert_near "marked weight" "$(samples weight irqs off)" "$(folded_sum profile burn_locked)" \
		"$(has_checkers && echo 35 || echo 15)"
done
assert_eq sampler "$(status sampler)" nmi

profile hardirq 100
assert_share ';take_turns;raise_irq_work;.*;burn_hardirq ' 25 5
assert_near "hardirq weight" "$(samples weight context hardirq)" \
	"$(folded_sum profile burn_hardirq)" 15
