# SPDX-License-Identifier: GPL-2.0
# rmmod is refused while anything is in use, and works afterwards.

# check WHAT FILE ON OFF
check() {
	echo "$3" >"$2"
	assert_fails rmmod kstall
	assert_ge "references with $1" "$(cat /sys/module/kstall/refcnt)" 1
	echo "$4" >>"$2"
	wait_until rmmod kstall
	modprobe kstall
}

for event in offcpu runq slice reclaim fault block_io func; do
	check "a trigger on $event" "$EVENTS/$event/trigger" hist:keys=pid '!hist:keys=pid'
done
check "an enabled event" "$EVENTS/runq/enable" 1 0
check "a window" /sys/module/kstall/parameters/collect threads none

mkdir "$TRACING/instances/other"
check "a trigger in an instance" "$TRACING/instances/other/events/kstall/offcpu/trigger" \
	hist:keys=pid '!hist:keys=pid'
