# SPDX-License-Identifier: GPL-2.0
# In a storm every stall is reported or counted, memory stays flat, and the disk's use is bounded.
# needs: tool
# kernels: 6.12-amd64 !debug-amd64
# timeout: 600

. /tests/lib/watch.sh

mkdir kept
echo mine >kept/notes.txt
watch_shell --over 10ms --cause mutex --json -o kept --keep 1
workload jam 25 80 20000 >truth
usleep 500000
before=$(rss_kb "$WATCH")
workload jam 25 240 20000 >truth
usleep 500000
assert_ge "stalls a second" $((25 * 240 * 1000000 / $(truth elapsed_us))) 1000
assert_le "the tool's memory" "$(rss_kb "$WATCH")" $((before + 512))
assert_le "the reports" "$(reported length)" 30
assert_eq "their roots" "$(reported 'map(.verdict.comm + " " + .verdict.cause) | unique')" '["jam timer"]'
# While the tool has the one CPU, a few waiters come too late to wait that long.
stalls=$(reported 'map(.stalls + .missed) | add')
assert_between "the stalls" "$stalls" 7900 8000

# While it can't run, the module keeps 512 for it.
kill -STOP "$WATCH"
workload jam 25 40 20000 >truth
kill -CONT "$WATCH"
sleep 2
stop_watch
assert_eq "the stalls, with those" "$(reported 'map(.stalls + .missed) | add')" $((stalls + 1000))
assert_grep '; 488 missed' notes
assert_le "the recordings' size" "$(cat kept/*.kstall | wc -c)" 1048576
assert_le "their number" "$(find kept -name '*.kstall' | wc -l)" $(($(reported length) - 1))
assert_grep 'waiter waited' "$(kstall report "$(reported '.[-1].recording')" >screen && echo screen)"
assert_eq "a stranger's file" "$(cat kept/notes.txt)" mine
