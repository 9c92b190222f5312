# SPDX-License-Identifier: GPL-2.0
# --unwind none takes user stacks out of all, and leaves the rest of the list to the module.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/tool.sh

assert_refused 1 "'typo' is not one of" kstall record -o run --unwind none --collect all,typo -d 0.1
assert_refused 2 contradicts kstall record -o run --unwind fp --collect all,-user -d 0.1

kstall record -o run --unwind none -d 0.1
record all,timeline,-user true
assert_eq "what was collected" "$(value collect run)" "$(status collect)"
record -oncpu,all,-user true
assert_eq "all but two" "$(status collect)" threads,offcpu,offwake,locks,faults,causes
assert_fails setting collect -user
