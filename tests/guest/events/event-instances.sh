# SPDX-License-Identifier: GPL-2.0
# Instances consume events independently; the hooks stay until the last has gone.

sleep_in() {
	hist_sum "$TRACING/instances/$1/events/kstall/offcpu/hist" us 'sleeper .*sleep'
}

for name in one two; do
	mkdir "$TRACING/instances/$name"
	echo 'hist:keys=comm,reason:vals=us' >"$TRACING/instances/$name/events/kstall/offcpu/trigger"
	workload sleeper 1 30000
done
assert_near "sleep in the first" "$(sleep_in one)" 60000 1
assert_near "sleep in the second" "$(sleep_in two)" 30000 1

rmdir "$TRACING/instances/one"
record threads true # nor does a window take the hooks with it
workload sleeper 1 30000
assert_near "sleep in the second, now alone" "$(sleep_in two)" 60000 1

rmdir "$TRACING/instances/two"
wait_until is_idle
