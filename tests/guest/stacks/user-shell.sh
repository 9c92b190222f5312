# SPDX-License-Identifier: GPL-2.0
# With only a shell, user frames are offsets into files, and garbage is never a caller.
# machine: icount

chain() {
	echo "workload\+$(truth root);workload\+$(truth outer);(workload\+0x[0-9a-f]+;)+"
}

record offcpu,user workload chain 50000
assert_near "the chain's sleep" "$(folded_sum "$KSTALL/offcpu" "^chain;.*$(chain).*nanosleep.*sleep")" 50000 1

record offcpu,user workload misled 50000
assert_near "the sleep above a bad record" \
	"$(folded_sum "$KSTALL/offcpu" "^misled;\[truncated\];$(chain).*nanosleep")" 50000 1

# This one sleeps through the whole window.
workload chain 90000000 >truth &
wait_until is_asleep $! chain
setting collect offcpu,user
usleep 20000
setting collect none
assert_near "the whole window's sleep" "$(folded_sum "$KSTALL/offcpu" "^chain;.*$(chain)")" \
	"$(status window_us)" 1

record offwake,oncpu,user workload pipes 2000
assert_grep '^pipes;.*workload\+0x.*;--;.*pipe_write.*;workload\+0x.*;pipes ' "$KSTALL/offwake"
record oncpu,user workload spinner 50
assert_grep '^spinner;.*workload\+0x[0-9a-f]+;(workload|\[vdso\])\+0x[0-9a-f]+ ' "$KSTALL/oncpu"
assert_no_grep '\[user\]' "$KSTALL/oncpu"
assert_eq lost_user_stacks "$(status lost_user_stacks)" 0

reload max_stacks=16
setting collect offcpu,user
# A table that is being read keeps the stacks from being swept.
sh -c 'for i in 1 2 3 4 5 6 7 8 9 10; do workload chain 1000; done' 3<"$KSTALL/offcpu" >truth
setting collect none
assert_ge "lost_user_stacks in a full table" "$(status lost_user_stacks)" 1
assert_grep '^chain;\[lost\];' "$KSTALL/offcpu"
