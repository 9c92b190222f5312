# SPDX-License-Identifier: GPL-2.0
# From exec until the tracer is counting and only waits.

# startup_us COMMAND FUNCTION: of a second run, which finds its files in the cache.
startup_us() {
	workload startup "$@" >truth
	sleep 1
	workload startup "$@" >truth
	truth startup_us
}

ours=$(startup_us 'kstall hist runq' sigtimedwait)
peer=$(startup_us runqlat nanosleep)
printf '\nMicroseconds to start\n'
print_row job kstall peer takes ratio
print_row 'kstall hist runq' "$ours" runqlat "$peer" \
	"$(awk "BEGIN { printf \"%.1f%%\", 100 * $ours / $peer }")"
