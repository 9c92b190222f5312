# SPDX-License-Identifier: GPL-2.0
# doctor reports, and why repairs, a module that is not loaded and unmounted file systems.
# machine: icount
# needs: tool

. /tests/lib/tool.sh

verdict() {
	jq -r ".checks[] | select(.name == \"$1\").verdict" stdout
}

assert_eq "doctor's status" "$(exit_status kstall doctor --json)" 0
for check in kernel module debugfs tracefs hist_triggers version window; do
	assert_eq $check "$(verdict $check)" ok
done
setting collect threads
kstall doctor >stdout
assert_grep '^limited +window +in use' stdout
assert_grep "^ok +unwinder +$(status kernel_unwinder)" stdout
setting collect none
assert_eq "doctor's status without root" "$(exit_status as_nobody kstall doctor --json)" 1
assert_eq user "$(verdict user)" failed

rmmod kstall
mount -t tmpfs tmpfs /lib/modules
assert_eq "doctor's status without a module" "$(exit_status kstall doctor --json)" 1
assert_eq module "$(verdict module)" failed
assert_refused 1 "neither loaded nor installed" kstall why -d 1
umount /lib/modules

kstall doctor >stdout
assert_grep '^limited +module +installed, but not loaded' stdout

unshare -m sh -ec "umount $TRACING /sys/kernel/debug
	kstall why -o run -- sh -c 'workload sleeper 1 100000; true'
	kstall doctor --json >stdout"
assert_near sleep "$(thread_us run sleeper sleep)" 100000 1
assert_eq tracefs "$(verdict tracefs)" ok
