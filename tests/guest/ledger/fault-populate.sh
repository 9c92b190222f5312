# SPDX-License-Identifier: GPL-2.0
# Faults that the kernel takes on a program's behalf are cpu_fault; finding the pages there is not.

# Beside a spinner, so that the calls are preempted too.
workload spinner 100000 >/dev/null &
record threads,faults workload populator 64
kill $!
assert_ge "the walk" "$(truth walking_us)" $(($(truth faulting_us) / 20))
assert_near cpu_fault "$(threads cpu_fault comm populator)" "$(truth faulting_us)" 2
assert_eq lost_fault_calls "$(status lost_fault_calls)" 0
assert_consistent
