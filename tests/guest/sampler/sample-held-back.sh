# SPDX-License-Identifier: GPL-2.0
# Without NMIs, masked time goes under [irqs-off], on the function that masked.
# kernels: *

allow_for_checkers 20

sampler=$(expected_sampler)
if [ "$sampler" = pseudo-nmi ]; then
	setting sample_event cpu-clock
	sampler=timer
fi
check_held_back "$sampler"
