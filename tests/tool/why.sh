#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The why and threads views give the times that planted.kstall holds.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

kstall report "$PLANTED" --json >why.json
assert_eq ranking "$(jq -r '[.stalled.buckets[].bucket] | join(" ")' why.json)" \
	"io preempted fault cpu_fault"
assert_eq io "$(bucket_us why.json stalled io)" 10000000
assert_eq cpu "$(bucket_us why.json running cpu)" 4000000
assert_eq sleep "$(bucket_us why.json idle sleep)" 12000000
assert_eq "futex waits of any length" "$(bucket_us why.json idle futex)" 11000000

kstall report "$PLANTED" >why
assert_grep '^54 threads over 10.0 s on 2 CPUs' why
assert_eq "the first sentence" "$(head -n 1 why)" "2 threads named db spent 9.00 s blocked on I/O."
assert_grep '^  io +10.0 s +50.0% .*: 460 waits, avg 21.7 ms$' why
assert_grep 'who  db \(2 threads\) 90.0%, cc1 \(50 threads\) 10.0%$' why
assert_grep '90.0%  pread64\(\) > vfs_read > blkdev_read_iter > submit_bio_wait$' why
assert_grep '10.0%  fsync\(\) > \.\.\. > .* > folio_wait_bit_common$' why
assert_grep '100.0%  page fault > do_swap_page$' why
assert_grep '100.0%  in user code$' why
assert_no_grep '^Lost' why

edited 's/^8 .*/8 do_user_addr_fault;do_swap_page;try_to_free_pages;shrink_node;__cond_resched/' |
	kstall report - >why
assert_grep '100.0%  page fault > memory reclaim$' why

edited 's/^lost_stacks: 0/lost_stacks: 1200\nmissing_spin: no such hook\nlost_marbles: 3/' >lossy
kstall report lossy | tail -n 4 >ending
assert_grep '^Not shown \(spin\): no such hook' ending
assert_grep '^Lost: 1,200 waits .*max_stacks above$' ending
assert_grep '^Lost: 3 lost_marbles' ending
assert_eq losses "$(kstall report lossy --json | jq -c '[.lost, .missing]')" \
	'[{"lost_stacks":1200,"lost_marbles":3},{"spin":"no such hook"}]'

edited '/^\[stacks/,/^kstall-end/{/^kstall-end/!d}' >bare
kstall report bare >why
assert_grep '^  io +10.0 s' why
assert_grep '^No stacks' why
assert_refused 1 "no off-CPU stacks" kstall flame bare --folded

assert_eq "the threads' order" \
	"$(kstall report "$PLANTED" --view threads --json | jq -c '[.threads[].pid]')" \
	"[102,101,0,103,200]"
assert_eq "db's io" "$(thread_us "$PLANTED" db io)" 9000000
kstall report "$PLANTED" --view threads >table
assert_grep '^pid +tgid +total +stalled +cpu +cpu_fault +preempted +fault +futex +io +sleep +comm' \
	table
assert_grep '^101 +100 +10.0 s +7.00 s +1.00 s( +-){4} +7.00 s +2.00 s +db$' table

edited 's/^5 900 hog 3000000000 0$/5 900 hog 0 0/' "$HERE/culprits.kstall" >no-time
kstall report no-time --json >why.json
assert_eq "the verdict beside a preemptor without any time" "$(jq -c .verdict why.json)" \
	"$(kstall report "$HERE/culprits.kstall" --json | jq -c .verdict)"
