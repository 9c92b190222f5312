# SPDX-License-Identifier: GPL-2.0
# Sampling page-faults finds the function that causes them, alone or beside another event.
# machine: icount
# needs: tool

modprobe kstall_test
kstall record -e page-faults -o run -- workload writer "$PLANTS/plant" "faults 3000"
assert_eq "the function with the most faults" "$(kstall report run --view functions --json |
	jq -c '.functions[0] | [.name, .self_weight]')" '["plant_faults",3000]'

kstall record -e cpu-clock,page-faults -o run -- workload writer "$PLANTS/plant" "faults 3000"
kstall report run --view functions >view
assert_grep ' 3,000  plant_faults$' view
