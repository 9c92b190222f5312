# SPDX-License-Identifier: GPL-2.0
# Signed return addresses cost no frame, on a CPU with fewer address bits than its kernel allows.
# machine: pauth
# kernels: 6.*-arm64 latest-arm64 !clang-arm64

assert_grep ' paca ' /proc/cpuinfo
workload named dormant 100000000 &
wait_until is_asleep $! dormant

verify_stacks
setting collect offcpu,offwake,oncpu
plant deep 20
setting collect none

cat "$KSTALL/offcpu" "$KSTALL/offwake" "$KSTALL/oncpu" >stacks
assert_no_grep '\[(unknown|truncated)\]' stacks
assert_near "the planted wait" \
	"$(folded_sum "$KSTALL/offcpu" '^writer;el0t_64_sync;.*;vfs_write;.*;plant_deep;.*\[blocked\]')" \
	50000 1
assert_grep '^dormant;el0t_64_sync;.*;do_nanosleep;' "$KSTALL/offcpu"
assert_stacks_exact 10
