# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Every kind of user of the module, and every upheaval of the machine, at once.

. /tests/lib/stress.sh

# race ROUNDS
race() {
	make_disk 100
	make_doomed_cgroup
	modprobe kstall_test
	rmmod kstall
	load_module

	start_pests "$1" forks switches disk locks hotplug oom test_module \
		triggers instances enable perf windows settings readers session freezes frozen listeners rmmod
	stop_pests

	[ -d "$KSTALL" ] || load_module
	assert_still_right
}
