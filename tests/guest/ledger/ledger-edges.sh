# SPDX-License-Identifier: GPL-2.0
# A wait that crosses an edge of the window counts for the part inside it.

index_names
workload named before 30000000 &
sleep 20
setting collect offcpu
sleep 20
workload named after 100000000 &
sleep 15
setting collect none

assert_near "the wait that began before" "$(threads sleep comm before)" 10000000 1
assert_near "the wait that ends after" "$(threads sleep comm after)" 15000000 1
cat "$KSTALL/threads" >closed
wait
cmp closed "$KSTALL/threads" || fail "the table changed after the window closed"
assert_consistent
