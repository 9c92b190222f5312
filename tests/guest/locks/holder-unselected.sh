# SPDX-License-Identifier: GPL-2.0
# A holder outside the pids filter is named, with its state and stack, but gets no row of its own.

. /tests/lib/locks.sh

expect_contenders 2
enter holder mutex:blocked 50
holder=$PID
mkfifo gate
{
	read -r _ <gate
	echo mutex 0 >"$PLANTS/plant"
} &
setting pids $!
setting collect locks
echo >gate
wait
setting collect none

assert_holder holder blocked holder_pid "$holder"
assert_blocked_at holder plant_blocked
assert_eq "the holder's rows" "$(threads rows pid "$holder")" 0
