# SPDX-License-Identifier: GPL-2.0
# A journal's commit and a file server are told from the disk.
# needs: programs

. /tests/lib/causes.sh

make_ext4 2000
record causes,offcpu workload fsyncer /mnt/file 20
assert_cause fsyncer journal "$(folded_sum "$KSTALL/offcpu" '^fsyncer;.*jbd2_log_wait_commit.*\[blocked\] ')" 1
assert_near "journal + disk" $(($(cause_us fsyncer journal) + $(cause_us fsyncer disk object nullb0))) \
	"$(truth waited_us)" 2

# /usr comes from the host over 9P, which may answer before the guest has gone to sleep.
waits_for_host() {
	# shellcheck disable=SC2016 # the inner shell's variables
	record causes,offcpu sh -c 'printf remote >/proc/self/comm; for i in $(seq 50); do test ! -e /usr/no$$-$i; done'
	WAITED=$(folded_sum "$KSTALL/offcpu" '^remote;.*;p9_.*\[(sleep|blocked|io)\] ')
	[ "$WAITED" -ge 2000 ]
}

wait_until waits_for_host
assert_cause remote remote_fs "$WAITED" 1 object 9p
assert_consistent
