# SPDX-License-Identifier: GPL-2.0
# A reader of "frozen" can be interrupted, polls, ends with the window, and makes rmmod refuse.

setting freeze_us 100000
cat "$KSTALL/frozen" >answer &
reader=$!
wait_until is_asleep $reader cat
assert_fails rmmod kstall
kill $reader
wait $reader || echo "interrupted: $?" >truth
assert_eq "its status" "$(truth interrupted)" 143

setting collect timeline
workload poller "$KSTALL/frozen" 50 >truth
assert_eq "a poll, and a read that would block" "$(truth ready) $(truth read)" "0 -1"
(usleep 70000 && setting freeze 1) &
workload poller "$KSTALL/frozen" 5000 >truth
assert_eq "a poll at a freeze" "$(truth ready)" 1
assert_between "its wait" "$(truth waited_us)" 50000 90000
assert_ge "what it read" "$(truth read)" 60

setting collect timeline
assert_eq "freeze, in a new window" "$(cat "$KSTALL/freeze")" 0
cat "$KSTALL/frozen" >answer &
reader=$!
wait_until is_asleep $reader cat
setting collect none
wait $reader
assert_eq "its answer" "$(cat answer)" "# us start_us pid tgid reason cause object comm"
