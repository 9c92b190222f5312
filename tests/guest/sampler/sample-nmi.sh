# SPDX-License-Identifier: GPL-2.0
# Pseudo-NMIs see inside masked code and interrupt handlers.
# kernels: nmi-arm64

for us in 5 2000; do
	profile locked $us
	assert_share ';take_turns;burn_locked ' 25 5
	assert_no_grep 'irqs-off' profile
	assert_near "marked weight" "$(samples weight irqs off)" "$(folded_sum profile burn_locked)" 15
done
assert_eq sampler "$(status sampler)" pseudo-nmi
assert_no_grep missing_nmi "$KSTALL/status"

profile hardirq 100
assert_share ';take_turns;raise_irq_work;.*;burn_hardirq ' 25 5
assert_near "hardirq weight" "$(samples weight context hardirq)" \
	"$(folded_sum profile burn_hardirq)" 15
