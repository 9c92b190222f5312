# SPDX-License-Identifier: GPL-2.0
# The module and the tool together, while the window is open: a build, and a server.
. /root/lib/compare.sh
. /root/lib/work.sh

# spent_under SCRIPT ARGUMENT...: what it spends under a system-wide "why".
spent_under() {
	local script=$1

	shift
	kstall why "$@" >answer 2>notes &
	wait_until grep -q '^window: open' "$KSTALL/status"
	sleep 1
	spent sh "$script"
	kill -INT $!
	wait $! || fail "why failed: $(cat notes)"
	assert_grep "$PROGRAM" answer >log
}

# compare_whole WORK PROGRAM SHORT-COMMAND
compare_whole() {
	local bare unwinder

	PROGRAM=$2
	# The clock leaps while the guest waits for the host, so a short run reads the files.
	echo "$3" >first.sh
	spent_under first.sh >/dev/null
	bare=$(spent sh "$1.sh")
	heading "$1: million instructions added"
	for unwinder in auto fp; do
		print_ratio "why --unwind $unwinder" $(($(spent_under "$1.sh" --unwind $unwinder) - bare)) \
			"the work" "$bare"
	done
}

prepare_build 40
compare_whole build cc1 'make -s -C project 1.o'
prepare_redis 40000
compare_whole redis redis 'redis-benchmark -q -n 1000 -t set'
