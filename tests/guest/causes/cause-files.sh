# SPDX-License-Identifier: GPL-2.0
# A journal's commit, a pause for dirty pages with its writer, and a file server.
# needs: programs

. /tests/lib/causes.sh

make_ext4 2000
record causes,offcpu workload fsyncer /mnt/file 20
assert_cause fsyncer journal "$(folded_sum "$KSTALL/offcpu" '^fsyncer;.*jbd2_log_wait_commit.*\[blocked\] ')" 1
assert_near "journal + disk" $(($(cause_us fsyncer journal) + $(cause_us fsyncer disk object nullb0))) \
	"$(truth waited_us)" 2

ratio=$(cat /proc/sys/vm/dirty_ratio)
trap 'echo "$ratio" >/proc/sys/vm/dirty_ratio' EXIT
echo 1048576 >/proc/sys/vm/dirty_bytes
record causes,offcpu sh -c 'dd if=/dev/zero of=/mnt/big bs=64k count=256 2>/dev/null &
	workload writer /mnt/file few; wait'
# The checkers slow the writer down enough for the disk to keep up.
has_checkers && exit 0
assert_ge "the pauses" "$(cause_us dd dirty)" 20000
assert_cause dd dirty "$(folded_sum "$KSTALL/offcpu" '^dd;.*balance_dirty_pages.*\[io\] ')" 1 object nullb0
assert_eq "the first dirtier" "$(cells dirtiers comm disk nullb0 | sed -n 1p)" dd
assert_near "its bytes" "$(total dirtiers bytes comm dd)" 16777216 2

# /usr comes from the host over 9P.
# shellcheck disable=SC2016 # the inner shell's variable
record causes,offcpu sh -c 'printf remote >/proc/self/comm; for file in /usr/share/doc/g*; do test -e "$file"; done'
assert_cause remote remote_fs "$(folded_sum "$KSTALL/offcpu" '^remote;.*;p9_.*\[(sleep|blocked)\] ')" 1 object 9p
assert_consistent
