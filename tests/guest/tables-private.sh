# SPDX-License-Identifier: GPL-2.0
# Tables are read-only and root-only.

record offcpu true
for table in status threads offcpu stacks snapshot; do
	assert_eq "the mode of $table" "$(stat -c %a:%u "$KSTALL/$table")" 400:0
	assert_fails setting $table 1
done
assert_fails su nobody -c 'echo threads >/sys/module/kstall/parameters/collect'
assert_eq window "$(status window)" closed
