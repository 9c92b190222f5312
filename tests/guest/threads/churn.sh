# SPDX-License-Identifier: GPL-2.0
# Many times more processes and stacks than the tables hold leave room for a newcomer.
. /tests/lib/churn.sh

setting max_threads 512
setting max_stacks 1024
verify_stacks
setting collect all
plant blocked 200 >truth
plant varied 3000 >truth
workload swarm 5000
assert_newcomers_served

assert_ge lost_stacks "$(status lost_stacks)" 2000
assert_near "the heaviest of the old stacks" \
	"$(folded_sum "$KSTALL/offcpu" '^writer;.*plant_blocked.*\[blocked\] ')" 200000 1
# Under the checkers most jobs end before the worker has placed their frames.
has_checkers || assert_near "the jobs' sleep, under stacks that they share" \
	"$(folded_sum "$KSTALL/offcpu" '^job;.*workload\+0x.*nanosleep.*\[sleep\] ')" \
	"$(threads sleep comm job)" 10
assert_ge "the wakeups of jobs whose pids have gone" \
	"$(grep -c '^[0-9]* [0-9]* sleep 0 job ' snapshot)" 1
assert_near "the wait that they ended" "$(folded_sum "$KSTALL/offwake" '^swarm;.*;job [0-9]+$')" \
	"$(threads sleep+runq comm swarm)" 10
assert_stacks_exact 5000
