# SPDX-License-Identifier: GPL-2.0
# A hard interrupt and a softirq whose handlers do nothing.

. /root/lib/compare.sh

run_hardirqs() {
	plant empty-hardirqs 10000
	echo "interrupts: 10000"
}

run_softirqs() {
	plant empty-softirqs 10000
	echo "interrupts: 10000"
}

modprobe kstall_test
compare hardirqs interrupts "causes hardirqs causes"
compare softirqs interrupts "causes softirqs causes"
