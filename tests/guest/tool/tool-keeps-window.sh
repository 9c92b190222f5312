# SPDX-License-Identifier: GPL-2.0
# No command destroys a window that was closed by hand, or one that a killed recorder left.
# machine: icount
# needs: tool
# kernels: 6.12-amd64 debug-amd64

. /tests/lib/tool.sh

allow_for_checkers 6

# assert_kept COMMAND...: it works, and leaves the tables as they were.
assert_kept() {
	cat "$KSTALL/snapshot" "$KSTALL/stacks" >before
	grep -E '^(window|collect|lost_|unwinds)' "$KSTALL/status" >>before
	"$@" >stdout
	cat "$KSTALL/snapshot" "$KSTALL/stacks" >after
	grep -E '^(window|collect|lost_|unwinds)' "$KSTALL/status" >>after
	cmp before after || fail "'$*' changed the tables"
}

kill_recorder() {
	# shellcheck disable=SC2016 # the command's shell expands it
	kstall record -o lost -- sh -c 'workload sleeper 1 400000; kill -9 $PPID' || true
	wait_until window_is closed
}

# A result that the tool has delivered makes way for the next.
kstall record -o run -- workload sleeper 1 100000
assert_refused 1 "cannot run" kstall record -o run -- absent
kstall record -o run -- workload sleeper 1 200000
assert_near "the last run's sleep" "$(threads sleep comm sleeper)" 200000 1

kill_recorder
assert_kept kstall why -- true
assert_near "the killed run's sleep" "$(threads sleep comm sleeper)" 400000 1

setting max_stacks 16
record all workload sleeper 1 300000
setting max_stacks 16384
assert_ge "stacks lost by hand" "$(status lost_stacks)" 1
assert_kept kstall stat -- true
assert_kept kstall stat --ledger -- true
assert_kept kstall record -o run -- workload sleeper 1 200000
assert_near "the tool's own result" "$(thread_us run sleeper sleep)" 200000 1
assert_kept kstall scale -n 1,2,3,4 -r 1 --metric '\d+' -- echo '{n}'
assert_kept kill_recorder
kstall doctor >stdout
kstall hist runq -d 0.1 >stdout
assert_near "the sleep measured by hand" "$(thread_us "$KSTALL/snapshot" sleeper sleep)" 300000 1
