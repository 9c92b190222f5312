# SPDX-License-Identifier: GPL-2.0
# Twenty direct reads of a 5 ms disk are 100 ms of io.

make_disk 5000
record offcpu workload reader /dev/nullb0 20
assert_near io "$(threads io comm reader)" 100000 2
assert_near "its stack" "$(folded_sum "$KSTALL/offcpu" '^reader;.*vfs_read;.*\[io\] ')" 100000 2
assert_consistent
