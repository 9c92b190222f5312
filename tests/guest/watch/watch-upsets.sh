# SPDX-License-Identifier: GPL-2.0
# watch goes on when the disk is full or stalled, and kill -9 leaves nothing behind.
# needs: tool
# timeout: 150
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

# A report does not wait for a disk that stands still, and one holder's later victims get none.
umount /mnt
make_ext4 100
watch_shell --over 100ms --json -o /mnt --cause stopped,file_lock
/usr/sbin/fsfreeze -f /mnt
stopped_reader 150
sleep 1
count=$(wc -l <reports)
/usr/sbin/fsfreeze -u /mnt
assert_eq "reports while it stood still" "$count" 1
wait_until test -s "$(reported '.[0].recording')"
flock lock true # so that nothing is still to be read from the host
flock lock sleep 4 &
usleep 100000
for _ in 1 2 3 4; do
	flock lock true &
	usleep 800000
done
sleep 2
stop_watch
assert_eq "the reports" "$(reported 'map(.cause)')" '["stopped","file_lock"]'
# The clock leaps while the tool waits for the host, so its report may have a later victim too.
assert_grep "its cause held up $((4 - $(reported '.[1].stalls'))) more" notes

start_watch --over 100ms --span "$(which workload):sleep_us"
assert_fails rmmod kstall
kill -KILL "$WATCH"
wait "$WATCH" || true
wait_until is_idle
wait_until has_no_instance
assert_nothing_left
rmmod kstall
