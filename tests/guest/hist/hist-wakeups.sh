# SPDX-License-Identifier: GPL-2.0
# select_task_rq_fair, which runs under scheduler locks and in interrupts, returns CPU numbers.
# machine: smp
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/hist.sh

trigger offcpu keys=reason
hist func select_task_rq_fair --of retval --exact --by comm -- workload forker 40 8 20000
assert_ge "calls, one for each fork" "$(group forker .count)" 40
assert_between "the highest result" "$(json '[.buckets[].low] | max')" 1 3
assert_between "the lowest" "$(json '[.buckets[].low] | min')" 0 2
