# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Verdicts.  Each assertion logs what it saw, and ends the case if that is wrong.

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

skip() {
	echo "SKIP: $*" >&2
	exit 77
}

# assert_eq WHAT VALUE EXPECTED
assert_eq() {
	[ "$2" = "$3" ] || fail "$1 is '$2', not '$3'"
	echo "ok: $1 is $2"
}

is_realtime() {
	uname -v | grep -q PREEMPT_RT
}

# On PREEMPT_RT, what runs the first CPU's timers. Linux 6.12 has their own thread only as a patch.
timer_thread() {
	grep -qsx ktimers/0 /proc/[0-9]*/comm && echo ktimers/0 || echo ksoftirqd/0
}

# Those of the debug kernels, whose own time shows in what a case measures.
has_checkers() {
	[ "${KERNEL:-}" = debug-amd64 ] || [ "${KERNEL:-}" = rtdebug-amd64 ]
}

# allow_for_checkers PERCENT: there, each bound from here on is that much further out.
allow_for_checkers() {
	! has_checkers || SLACK=$1
}

# assert_between WHAT VALUE LOW HIGH
assert_between() {
	[ -z "${SLACK:-}" ] || set -- "$1" "$2" $(($3 - $3 * SLACK / 100)) $(($4 + $4 * SLACK / 100))
	{ [ "$2" -ge "$3" ] && [ "$2" -le "$4" ]; } || fail "$1 is '$2', not from $3 to $4"
	echo "ok: $1 is $2, from $3 to $4"
}

# assert_ge WHAT VALUE LOW
assert_ge() {
	[ -z "${SLACK:-}" ] || set -- "$1" "$2" $(($3 - $3 * SLACK / 100))
	[ "$2" -ge "$3" ] || fail "$1 is '$2', not $3 or more"
	echo "ok: $1 is $2, at least $3"
}

# assert_le WHAT VALUE HIGH
assert_le() {
	assert_between "$1" "$2" 0 "$3"
}

# assert_near WHAT VALUE EXPECTED PERCENT
assert_near() {
	[ "$3" -gt 0 ] || fail "$1 is compared with '$3'"
	assert_between "$1" "$2" $(($3 - $3 * $4 / 100)) $(($3 + $3 * $4 / 100))
}

# assert_grep PATTERN FILE, with an extended regular expression.
assert_grep() {
	grep -Eq -- "$1" "$2" || fail "no '$1' in $2:$(echo && head -n 40 "$2")"
	echo "ok: '$1' is in $2"
}

# assert_no_grep PATTERN FILE
assert_no_grep() {
	[ -r "$2" ] || fail "no file $2"
	! grep -E -m 5 -- "$1" "$2" || fail "'$1' is in $2"
	echo "ok: no '$1' in $2"
}

# assert_fails COMMAND...: leaves what it said in ./stderr.
assert_fails() {
	! "$@" 2>stderr || fail "'$*' succeeded"
	echo "ok: '$*' failed: $(cat stderr)"
}

# wait_until COMMAND...: poll for a minute of the guest's time.
wait_until() {
	local tries=3000

	until "$@"; do
		tries=$((tries - 1))
		[ "$tries" -gt 0 ] || fail "gave up waiting for '$*'"
		usleep 20000
	done
}
