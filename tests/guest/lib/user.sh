# shellcheck shell=dash
# For the cases on user stacks. The programs of tests/programs are in /programs.

export ROOT='_start;__libc_start_main[^;]*;[^;]*'

# fold KIND [OPTION...]: the folded stacks of ./run, to ./folded.
fold() {
	kstall flame run --folded --kind "$@" >folded 2>caveats
}

# assert_whole COMM PERCENT: that much of its weight in ./folded is in stacks that lack nothing.
assert_whole() {
	local all cut pattern="^$1;\[(truncated|unmapped|lost)"

	all=$(folded_sum folded "^$1;")
	cut=$(folded_sum folded "$pattern")
	grep -E "$pattern" folded | awk '{ print $NF, substr($0, 1, 250) }' | sort -rn | head -n 20
	assert_ge "whole stacks of $1, in thousandths" $((1000 * (all - cut) / all)) $((10 * $2))
}

# assert_nap COMM FRAMES: the 50 ms that it slept have these frames before libc's.
assert_nap() {
	local us

	us=$(folded_sum folded "^$1;$2;[^;]*clock_nanosleep.*\[sleep\]")
	[ "$us" -gt 0 ] || grep "^$1;.*\[sleep\]" folded || true
	assert_near "$1's sleep below $2" "$us" 50000 2
}
