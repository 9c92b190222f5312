# SPDX-License-Identifier: GPL-2.0
# An fsync's wait for the journal is blocked, never sleep.
# needs: programs

make_disk 2000
mkfs.ext4 -q -E nodiscard,lazy_journal_init=1 /dev/nullb0 64M
mount -t ext4 /dev/nullb0 /mnt

record offcpu workload fsyncer /mnt/file 20
assert_eq sleep "$(threads sleep comm fsyncer)" 0
assert_near "io + blocked" "$(threads io+blocked comm fsyncer)" "$(truth waited_us)" 2
assert_ge "the wait for the journal, two writes a commit" \
	"$(folded_sum "$KSTALL/offcpu" '^fsyncer;.*jbd2_log_wait_commit.*\[blocked\] ')" 80000
assert_consistent
