# SPDX-License-Identifier: GPL-2.0
# A stall that never ends stops the timeline within twice the threshold, and only once.

. /tests/lib/causes.sh

setting freeze_us 100000
setting collect timeline,causes,offcpu
start_workload deadlock
cat "$KSTALL/frozen" "$KSTALL/path" >answer
cat answer
assert_between "its time" "$(total frozen us cause mutex)" 100000 200000
assert_grep '^# This is a deadlock' answer
assert_grep ' left ' answer
assert_grep ' right ' answer
setting freeze 0
usleep 500000
assert_eq "freeze, with the same deadlock" "$(cat "$KSTALL/freeze")" 0
kill "$PID"

# A kernel lock whose holder stays asleep.
setting freeze_causes kernel_lock
expect_contenders 2
setting freeze 0
enter holder mutex:blocked 600
enter waiter mutex 0
assert_eq "the stall" "$(cells frozen comm cause kernel_lock)" waiter
cat "$KSTALL/path"
assert_near "its holder's part" "$(total path us comm holder)" "$(total frozen us)" 2
await_actors
