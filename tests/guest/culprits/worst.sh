# SPDX-License-Identifier: GPL-2.0
# worst keeps the 32 longest stalls, each with its holder or waker, and unfinished ones too.

. /tests/lib/locks.sh

setting collect offcpu,offwake,locks
duel mutex:idle 200 mutex
for ms in $(seq 20 59); do
	plant blocked "$ms" >/dev/null
done
expect_contenders 3
enter keeper rwsem:idle 1000
enter stuck rwsem 0
echo 0 >"$PLANTS/contenders"
usleep 100000
setting collect none
cat "$KSTALL/worst"

assert_eq rows "$(cells worst us | wc -l)" 32
assert_eq "sleeps" "$(total worst us reason sleep)" 0
assert_near "the longest" "$(cells worst us | sed -n 1p)" 200000 1
assert_near "the shortest" "$(cells worst us | tail -n 1)" 30000 1
assert_near "the lock wait, explained" "$(total worst us pid "$WAITER" reason lock unfinished 0 \
	holder_pid "$HOLDER" holder_state sleep waker_comm holder)" 200000 1
assert_eq "the timers' wakers" "$(cells worst waker_comm reason blocked | sort -u)" \
	"$(is_realtime && timer_thread || echo '[irq]')"

set -- comm stuck reason lock unfinished 1
assert_near "the unfinished wait's end" \
	$(($(cells worst start_us "$@") + $(cells worst us "$@"))) "$(status window_us)" 1
allow_for_checkers 30
assert_near "its length" "$(total worst us "$@" holder_comm keeper)" 102000 3
cells worst stack "$@" >frames
assert_grep 'plant_rwsem;.*(down|rwbase)_write' frames
assert_near "its part in locks" "$(total locks total_us caller plant_rwsem)" 102000 3
