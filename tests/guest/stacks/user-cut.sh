# SPDX-License-Identifier: GPL-2.0
# A chain of frames that ends with a zero is whole only where a thread starts.
# machine: icount
# needs: tool

. /tests/lib/user.sh

record offcpu,user /programs/fp cut
assert_near "the cut stack in the module's table" \
	"$(folded_sum "$KSTALL/offcpu" '^fp;\[truncated\];.*nanosleep.*sleep')" 50000 2

# The tool may preempt a thread that has set its timer.
allow_for_checkers 15
for unwinder in fp auto; do
	kstall record -o run --collect offcpu --unwind $unwinder -- \
		sh -c '/programs/fp cut; /programs/bare'
	fold offcpu
	assert_nap fp '\[truncated\];zeroed;outer;inner(;nap)?'
	assert_near "a stack that is whole" \
		"$(folded_sum folded '^bare;start;.*nanosleep.*\[sleep\]')" 50000 2
	assert_near "one that ends beside the program's entry" \
		"$(folded_sum folded '^bare;\[truncated\];beside;.*nanosleep.*\[sleep\]')" 20000 2
done
