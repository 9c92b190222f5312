# SPDX-License-Identifier: GPL-2.0
# Frame pointers alone give names too. What can't be unwound is marked, and keeps its time.
# machine: icount
# needs: tool

. /tests/lib/user.sh

modprobe zram
echo 16M >/sys/block/zram0/disksize
mkswap /dev/zram0 >/dev/null
swapon /dev/zram0
kstall record -o run --collect offcpu --unwind dwarf -- \
	sh -c '/programs/corrupt plain; /programs/pie swapped; /programs/compat 2>/dev/null || true'
swapoff /dev/zram0
echo 1 >/sys/block/zram0/reset
fold offcpu
assert_nap pie '\[truncated\];(buried;)?evict;outer;inner;nap'
assert_nap corrupt '\[truncated\](;corrupt\+0x[0-9a-f]+)+'
assert_grep 'Names missing in /programs/corrupt, for 5[0-9.]+ ms off CPU' caveats
if [ "$(uname -m)" = x86_64 ]; then
	assert_near "the 32-bit sleep" \
		"$(folded_sum folded '^compat;\[truncated\];start;.*nanosleep.*\[sleep\]')" 50000 2
	# The caller of a function without a frame record is not in the chain.
	program=fp frames='.*;main;outer;inner(;nap)?'
else
	program=pac frames="$ROOT;main;outer;inner;nap"
fi

kstall record -o run --collect offcpu --unwind fp -- /programs/$program plain
fold offcpu
assert_nap $program "$frames"
assert_eq user_copies "$(value user_copies run)" 0
assert_no_grep estimate caveats

kstall record -o run --unwind none -- /programs/pie plain
assert_no_grep '^\[user_' run
