# SPDX-License-Identifier: GPL-2.0
# A kernel that was built for pseudo-NMI has none without its boot argument, and says so.
# kernels: nmi-arm64
# machine: bare

check_held_back irq
assert_grep 'CONFIG_ARM64_PSEUDO_NMI=y and irqchip.gicv3_pseudo_nmi=1' "$KSTALL/status"
