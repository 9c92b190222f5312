# SPDX-License-Identifier: GPL-2.0
# An allocation that must wait for kswapd before it may reclaim is in reclaim, and in its event.

# Nobody is throttled unless there is something to reclaim.
make_disk 100
exec 3</dev/nullb0
dd bs=1M count=4 <&3 >/dev/null 2>&1

modprobe kstall_test
for collect in threads offcpu; do
	for kind in throttled throttled-nofs; do
		record $collect plant $kind 50
		assert_near "$kind, with $collect" "$(threads reclaim comm writer)" 50000 2
		assert_le "its other waits" "$(threads blocked+sleep comm writer)" 1000
	done
done

echo 'hist:keys=comm,kind:vals=us' >"$EVENTS/reclaim/trigger"
plant throttled 50
assert_between "the event" "$(hist_sum "$EVENTS/reclaim/hist" us 'writer.*direct')" 50000 60000
