# SPDX-License-Identifier: GPL-2.0
# watch goes on when the disk is full, and kill -9 leaves nothing behind.
# needs: tool
# timeout: 100
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/watch.sh
. /tests/lib/hist.sh

has_no_instance() {
	[ -z "$(ls "$TRACING/instances")" ]
}

mount -t tmpfs -o size=256k none /mnt
watch_shell --over 100ms --json -o /mnt
stopped_reader 150
wait_until has_reports 1
cat /dev/zero >/mnt/filler 2>/dev/null || true
stopped_reader 150
wait_until has_reports 2
rm /mnt/filler
stopped_reader 150
stop_watch
assert_eq "which have a recording" "$(reported 'map(.recording != null)')" '[true,false,true]'
assert_grep 'was not kept: .*No space left' notes
assert_eq files "$(find /mnt -type f | wc -l)" 2

start_watch --over 100ms --span "$(which workload):sleep_us"
assert_fails rmmod kstall
kill -KILL "$WATCH"
wait "$WATCH" || true
wait_until is_idle
wait_until has_no_instance
assert_nothing_left
rmmod kstall
