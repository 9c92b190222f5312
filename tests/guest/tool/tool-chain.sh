# SPDX-License-Identifier: GPL-2.0
# why follows a planted chain over two locks and a disk, and the views agree with the tables.
# needs: tool

. /tests/lib/locks.sh

make_disk 5000
kstall doctor >checks
assert_grep '^ok +spinlocks' checks

setting collect all,timeline
expect_contenders 3
enter root rwsem:disk 20
# It keeps both a little longer, so that the longest wait is the last of the chain.
enter middle mutex:rwsem 5
enter waiter mutex 0
await_actors
workload hot_mutex 2 10 >truth
setting collect none
cat "$KSTALL/snapshot" >run

kstall report run | tee why
assert_le "lines of why" "$(wc -l <why)" 40
kstall report run --json | jq -r '.chains[0] |
	[(.hops[] | .comm, .culprit.comm, .culprit.state), .end] | join(" ")' >chain
is_realtime && end="$(timer_thread) unknown unknown" || end='.irq. unknown interrupt'
assert_grep "^waiter middle lock middle root io root $end\$" chain

kstall report run --view locks
kstall report run --view locks --json >locks.json
assert_near "root in io" "$(jq '.locks[] | select(.callers[0].caller == "plant_rwsem") |
	.holders[0].io_ns / 1000 | floor' locks.json)" 100000 3
assert_near "the futex" "$(jq --arg addr "$(truth address)" \
	'.futexes[] | select(.addr == $addr).total_ns / 1000 | floor' locks.json)" 20000 3

kstall report run --view worst | tee worst
assert_grep ' lock +waiter .*held by middle .* in lock' worst

kstall flame run --kind offwake --folded >folded
is_realtime && waker=$(timer_thread) || waker='\[irq\]'
for pattern in "^root;.*\[io\];--;.*$waker " '^waiter;.*\[lock\];--;.*mutex_unlock.*;middle '; do
	assert_near "$pattern" "$(folded_sum folded "$pattern")" \
		"$(folded_sum "$KSTALL/offwake" "$pattern")" 1
done
