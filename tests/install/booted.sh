# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# booted.sh TOOL: the first process of a Debian root in which kstall is installed as TOOL.

export PATH=/usr/local/bin:/usr/sbin:/usr/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t tmpfs tmpfs /tmp

(
	set -eu
	cd /tmp
	. /root/kstall/tests/guest/lib/assert.sh
	. /root/kstall/tests/guest/lib/tables.sh

	assert_eq kstall "$(command -v kstall)" "$1"
	assert_no_grep '^kstall ' /proc/modules
	kstall why -o run -- sleep 2 >screen 2>notes || fail "$(cat notes)"
	cat screen
	assert_grep 'loaded the kstall module' notes
	assert_grep '^kstall ' /proc/modules
	assert_grep '^  timer +2\.0. s ' screen
	kstall flame run --folded >folded
	assert_near sleep "$(folded_sum folded '^sleep;.*;do_nanosleep;.*\[sleep\] ')" 2000000 1

	# shellcheck disable=SC2016 # the inner shell expands it
	stall='sleep 1 & sleep 0.3; kill -STOP $!; sleep 0.5; kill -CONT $!; wait'
	kstall watch --over 300ms --cause stopped -- sh -c "$stall" >screen
	assert_grep 'sleep .*stopped' screen
	kstall top -b -i 100 -- sh -c "$stall" >screen
	assert_grep ' sleep .*stopped' screen
)
echo "@@ end booted $?"
echo o >/proc/sysrq-trigger
sleep 60
