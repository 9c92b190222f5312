# SPDX-License-Identifier: GPL-2.0
# However a recorder ends, its window closes and the settings come back.
# machine: icount
# needs: tool
# kernels: 6.* latest-* debug-amd64

. /tests/lib/tool.sh

start_recorder() {
	kstall record -o run -p $$ --cgroup / &
	recorder=$!
	wait_until window_is open
}

assert_restored() {
	assert_eq window "$(status window)" closed
	assert_eq pids "$(cat "$KSTALL/pids")" 1
	assert_eq cgroup "$(cat "$KSTALL/cgroup")" "$cgroup"
}

make_cgroup mine
setting pids 1
setting cgroup mine
cgroup=$(cat "$KSTALL/cgroup")

for signal in INT TERM HUP; do
	start_recorder
	workload sleeper 1 200000 >/dev/null
	kill -$signal $recorder
	wait $recorder || fail "the recorder failed on SIG$signal"
	assert_near "sleep before SIG$signal" "$(thread_us run sleeper sleep)" 200000 1
	assert_restored
	rm run
done

echo precious >run
start_recorder
assert_refused 1 "held by kstall \(pid $recorder\)" kstall why -d 1
assert_eq "the first recorder's window" "$(status window)" open
kill -KILL $recorder
wait $recorder || true
assert_restored
assert_eq "the old file" "$(cat run)" precious
assert_eq drafts "$(find . -name '.kstall*')" ""

# The next run removes the instance of a run that was killed with its guard, and no other.
has_trigger() {
	grep -qs '^hist' "$TRACING/instances/kstall-$1"-*/events/kstall/runq/trigger
}
mkdir "$TRACING/instances/kstall-mine"
kstall hist runq &
alive=$!
kstall hist runq &
killed=$!
wait_until has_trigger $alive
wait_until has_trigger $killed
wait_until grep -q sigtimedwait /proc/$killed/wchan
kill -KILL "$(tr -d ' ' </proc/$killed/task/$killed/children)" $killed
wait $killed || true
has_trigger $killed || fail "the killed run left nothing to clear"
kstall record -o run -d 0.1
assert_fails has_trigger $killed
has_trigger $alive || fail "a live run's instance was removed"
kill $alive
wait $alive
assert_eq instances "$(ls "$TRACING/instances")" kstall-mine
