# SPDX-License-Identifier: GPL-2.0
# The lock event fires once for a wait, without a window, and describes the waiter and the holder.

. /tests/lib/locks.sh

allow_for_checkers 10

stack_id() {
	sed -n 's/^{.*stack_id: *\([0-9]*\) .*/\1/p' "$1"
}

# A window already follows the wait when the event gets its first consumer.
setting collect locks
expect_contenders 3
enter holder mutex:blocked 10
enter early mutex 0
echo 'hist:keys=stack_id if comm == "early"' >"$EVENTS/lock/trigger"
echo 0 >"$PLANTS/contenders"
await_actors
assert_grep "^$(stack_id "$EVENTS/lock/hist") .*plant_mutex;.*mutex_(slow)?lock" "$KSTALL/stacks"
echo '!hist:keys=stack_id if comm == "early"' >>"$EVENTS/lock/trigger"
setting collect none

for keys in pid,type,waiters holder_pid,holder_comm,holder_state name,caller_name caller.sym,stack_id; do
	echo "hist:keys=$keys:vals=us if comm == \"waiter\"" >>"$EVENTS/lock/trigger"
done
duel mutex:blocked 50 mutex
wait=$(planted_wait)
assert_staged "the planted wait" "$wait" 50000
cat "$EVENTS/lock/hist" >hist

assert_eq events "$(hist_sum hist hitcount 'type: ')" 1
assert_near "by waiter" "$(hist_sum hist us "pid: +$WAITER, type: mutex *, waiters: +1 ")" "$wait" 1
assert_near "by holder" \
	"$(hist_sum hist us "holder_pid: +$HOLDER, holder_comm: holder *, holder_state: blocked ")" "$wait" 1
assert_near "by name" "$(hist_sum hist us 'name: plant(ed)?_mutex *, caller_name: plant_mutex ')" "$wait" 1
assert_near "by caller" "$(hist_sum hist us 'caller: .* plant_mutex')" "$wait" 1
assert_grep "^$(stack_id hist) .*plant_mutex;.*mutex_(slow)?lock" "$KSTALL/stacks"

duel semaphore:blocked 30 semaphore
wait=$(planted_wait)
assert_near "without a holder" "$(hist_sum "$EVENTS/lock/hist" us \
	'holder_pid: +0, holder_comm: unknown *, holder_state: unknown ')" "$wait" 1
