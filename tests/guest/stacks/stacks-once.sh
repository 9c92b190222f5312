# SPDX-License-Identifier: GPL-2.0
# A stack is stored once, and its waits are summed in the kernel.

setting pids $$
record offcpu workload sleeper 200 1000
assert_eq "stacks through do_nanosleep" "$(grep -c do_nanosleep "$KSTALL/stacks")" 1
sed -n '/^\[waits\]/,$p' "$KSTALL/snapshot" | grep -E '^# | sleep ' >waits
id=$(awk '/do_nanosleep/ { print $1 }' "$KSTALL/stacks")
assert_eq rows "$(column_sum waits rows stack_id "$id")" 1
assert_eq count "$(column_sum waits count stack_id "$id")" 200
