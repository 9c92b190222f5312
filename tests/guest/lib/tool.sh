# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the tests of the tool, in guests and on the host.

# exit_status COMMAND...: its output goes to ./stdout and ./stderr.
exit_status() {
	"$@" >stdout 2>stderr && echo 0 || echo $?
}

# assert_refused STATUS PATTERN COMMAND...: it says why in one line, and prints nothing else.
assert_refused() {
	local expected="$1" pattern="$2"

	shift 2
	assert_eq "the status of '$*'" "$(exit_status "$@")" "$expected"
	assert_grep "^kstall: .*$pattern" stderr
	assert_grep '; ' stderr
	assert_eq "the number of lines" "$(cat stdout stderr | wc -l)" 1
}

# bucket_us FILE ACTIVITY BUCKET: from the JSON of the why view.
bucket_us() {
	jq "[.$2.buckets[] | select(.bucket == \"$3\").total_ns] | (add // 0) / 1000 | floor" "$1"
}

# thread_us RECORDING COMM BUCKET: summed over the threads of that name.
thread_us() {
	kstall report "$1" --view threads --json |
		jq "[.threads[] | select(.comm == \"$2\").$3_ns] | (add // 0) / 1000 | floor"
}

# For a recorder that runs in the background of a guest.
window_is() {
	[ "$(status window)" = "$1" ]
}

as_nobody() {
	/usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}
