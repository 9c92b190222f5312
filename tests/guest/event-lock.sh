# SPDX-License-Identifier: GPL-2.0
# The lock event fires once for a wait, without a window, and describes the waiter and the holder.

. /tests/lib/locks.sh

for keys in pid,type,waiters holder_pid,holder_comm,holder_state name,caller_name caller.sym,stack_id; do
	echo "hist:keys=$keys:vals=us if comm == \"waiter\"" >>"$EVENTS/lock/trigger"
done
duel mutex:blocked 50 mutex
wait=$(planted_wait)
assert_near "the planted wait" "$wait" 50000 2
cat "$EVENTS/lock/hist" >hist

assert_eq events "$(hist_sum hist hitcount 'type: ')" 1
assert_near "by waiter" "$(hist_sum hist us "pid: +$WAITER, type: mutex *, waiters: +1 ")" "$wait" 1
assert_near "by holder" \
	"$(hist_sum hist us "holder_pid: +$HOLDER, holder_comm: holder *, holder_state: blocked ")" "$wait" 1
assert_near "by name" "$(hist_sum hist us 'name: plant(ed)?_mutex *, caller_name: plant_mutex ')" "$wait" 1
assert_near "by caller" "$(hist_sum hist us 'caller: .* plant_mutex')" "$wait" 1
id=$(sed -n 's/^{.*stack_id: *\([0-9]*\) .*/\1/p' hist)
assert_grep "^$id .*plant_mutex;.*mutex_lock" "$KSTALL/stacks"

duel semaphore:blocked 30 semaphore
wait=$(planted_wait)
assert_near "without a holder" "$(hist_sum "$EVENTS/lock/hist" us \
	'holder_pid: +0, holder_comm: unknown *, holder_state: unknown ')" "$wait" 1
