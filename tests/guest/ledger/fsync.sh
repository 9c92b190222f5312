# SPDX-License-Identifier: GPL-2.0
# An fsync's wait for the journal is blocked, never sleep.
# needs: programs

make_ext4 2000

record offcpu workload fsyncer /mnt/file 20
assert_eq sleep "$(threads sleep comm fsyncer)" 0
assert_near "io + blocked" "$(threads io+blocked comm fsyncer)" "$(truth waited_us)" 2
assert_ge "the wait for the journal, two writes a commit" \
	"$(folded_sum "$KSTALL/offcpu" '^fsyncer;.*jbd2_log_wait_commit.*\[blocked\] ')" 80000
assert_consistent
