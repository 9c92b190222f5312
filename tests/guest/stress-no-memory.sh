# SPDX-License-Identifier: GPL-2.0
# Each allocation fails in turn: the error is clear, the last results stay, and nothing leaks.
# kernels: debug-amd64
# needs: slow
# timeout: 600

. /tests/lib/stress.sh

FAILSLAB=/sys/kernel/debug/failslab
echo 0 >$FAILSLAB/verbose
echo N >$FAILSLAB/ignore-gfp-wait

keep_results() {
	record offcpu workload sleeper 1 1000
	cat "$KSTALL/threads" "$KSTALL/offcpu" "$KSTALL/stacks" >results
}

check_results() {
	cat "$KSTALL/threads" "$KSTALL/offcpu" "$KSTALL/stacks" | cmp - results
}

# exhaust ACTION PATH TEXT FAILED SUCCEEDED: the last two are commands for after each try.
exhaust() {
	local n=0 errors=0

	echo "injected: 1" >try
	while grep -q '^injected: 1' try; do
		n=$((n + 1))
		workload failing $n "$1" "$2" "$3" >try
		if grep -q '^error: none' try; then
			eval "$5"
		else
			grep -q '^error: ENOMEM' try || fail "allocation $n of '$3': $(cat try)"
			errors=$((errors + 1))
			eval "$4"
		fi
	done
	assert_between "errors in $n tries to $1 ${2##*/} $3" $errors 1 $((n - 1))
}

# The kernel's own allocations come first, before the module hears of the write.
after_failed_write() {
	cat "$KSTALL/status" >now
	grep -Eq '^last_error: .*(no memory|ENOMEM|: -12$)' now || [ "$n" -le "$OUTSIDE" ] ||
		fail "allocation $n left $(grep last_error now)"
	grep -qx 'hooks: 0' now || fail "allocation $n left hooks behind"
	check_results
	! setting min_us forget 2>/dev/null
}

after_load() {
	[ "$(find "$KSTALL" | wc -l)" = "$FILES" ] ||
		dmesg | tail -n 1 | grep -q 'kstall: cannot create .* in debugfs' ||
		fail "allocation $n cost a file, without a word"
	echo none >"$PARAMETERS/collect"
	wait_until rmmod kstall
	echo "unloaded" >/dev/kmsg
}

FILES=$(find "$KSTALL" | wc -l)
rmmod kstall
load_module
keep_results
OUTSIDE=1
exhaust write $PARAMETERS/collect all after_failed_write keep_results
for pair in pids=$$ cgroup=/ functions=vfs_read sample_event=cpu-clock min_us=1; do
	exhaust write "$PARAMETERS/${pair%=*}" "${pair#*=}" after_failed_write :
done

OUTSIDE=2
for event in lock sample reclaim fault block_io func; do
	exhaust write "$EVENTS/$event/enable" 1 after_failed_write \
		"echo 0 >$EVENTS/$event/enable; keep_results"
done

record all contend mutex 1 2
cat "$KSTALL/threads" "$KSTALL/offcpu" "$KSTALL/stacks" >results
for table in $TABLES; do
	exhaust read "$KSTALL/$table" "" : :
done
check_results

# While loading, only the allocations that the module's code asks for.
rmmod kstall
echo 0xffffffffa0000000 >$FAILSLAB/require-start
echo 0xffffffffff000000 >$FAILSLAB/require-end
exhaust load "$MODULE" "max_threads=256 max_stacks=512 pids=1 collect=threads,offcpu" \
	'assert_no_grep "^kstall " /proc/modules >log' after_load
echo 0 >$FAILSLAB/require-start
echo 0xffffffffffffffff >$FAILSLAB/require-end

load_module
assert_still_right
