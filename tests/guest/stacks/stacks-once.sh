# SPDX-License-Identifier: GPL-2.0
# A stack is stored once, and its waits are summed in the kernel.

setting pids $$
record offcpu workload sleeper 200 1000
# On its way there it may also have been preempted, or have waited for a lock.
grep do_nanosleep "$KSTALL/stacks" | tee through
grep 'do_nanosleep;schedule;' through | grep -v preempt >asleep
assert_eq "stacks of the sleep" "$(wc -l <asleep)" 1
sed -n '/^\[waits\]/,$p' "$KSTALL/snapshot" | grep -E '^# | sleep ' >waits
id=$(cut -d' ' -f1 asleep)
assert_eq rows "$(column_sum waits rows stack_id "$id")" 1
assert_eq count "$(column_sum waits count stack_id "$id")" 200
