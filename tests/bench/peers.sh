# SPDX-License-Identifier: GPL-2.0
# The tools that a user would pick to find who kept a thread waiting, each as its manual says.
# bcc's Python tools compile against the kernel's headers, so this boots Debian 12's own kernel.
# kernels: 6.1-amd64
. /root/lib/compare.sh

work() {
	perf bench sched messaging -g 2 -l 100
}

# trial NAME FILE ANSWER-COMMAND...: the tracer is $PEER, and has started.
trial() {
	local name="$1" file="$2" during before

	shift 2
	sleep 2
	during=$(spent work)
	before=$(instructions)
	kill -INT "$PEER"
	wait "$PEER" || true
	"$@" >answer 2>log || fail "'$*' failed: $(cat log)"
	before=$((($(instructions) - before) / 1000000))
	assert_grep sched-messaging answer >log
	print_row "$name" $((during - BARE)) "" $(($(wc -c <"$file") / 1024)) "$before"
	rm "$file"
}

spent work >/dev/null
BARE=$(spent work)
echo "Million instructions added to the work's $BARE, KiB on disk, and million from its end to the answer"

kstall why -o run.kstall >said 2>notes &
PEER=$!
wait_until grep -q '^window: open' "$KSTALL/status"
trial "kstall why" run.kstall cat said

perf sched record -q -o perf.data -- sh -c 'touch recording; exec sleep 1000' >peer 2>&1 &
PEER=$!
wait_until test -e recording
trial "perf sched record, timehist" perf.data perf sched timehist -i perf.data

trace-cmd record -e sched_switch -e sched_waking -o trace.dat >peer 2>&1 &
PEER=$!
wait_until grep -q 1 "$TRACING/events/sched/sched_waking/enable"
trial "trace-cmd record, report" trace.dat trace-cmd report -i trace.dat

headers=/host$(cat /root/kernel)/usr/src
ln -s "$headers"/linux-headers-*-amd64 "/lib/modules/$(uname -r)/build"
ln -s "$headers"/linux-headers-*-common "/lib/modules/$(uname -r)/source"
# While the guest waits for the headers, its clock leaps, so a loop that polls would never rest.
mkfifo printed
/usr/bin/env --default-signal=INT python3 -u /usr/sbin/offwaketime-bpfcc >printed 2>notes &
PEER=$!
exec 3<printed
read -r line <&3 || true
[ "${line%% *}" = Tracing ] || fail "offwaketime did not start: $(tail notes)"
cat <&3 >stacks &
trial offwaketime stacks cat stacks
