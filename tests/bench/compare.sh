# SPDX-License-Identifier: GPL-2.0
# Under -icount a nanosecond is an instruction, so a busy workload's time counts them.
set -eu

. /root/tracers.sh
. /root/workloads.sh
. /root/sampler.sh
. /root/locks.sh

# kstall's tracer, the peer that it replaces, and the job
ROWS="
threads    runqlat     collect=threads
runq_hist  runqlat     runq event, us.log2 hist
offcpu     offcputime  collect=offcpu
idle       offcputime  loaded, nothing in use
"

# cost WORKLOAD TRACER: instructions for each of the workload's UNITS, measured once.
cost() {
	if [ ! -e "$1.$2" ]; then
		"start_$2"
		"run_$1" >truth
		"stop_$2"
		echo $(($(truth elapsed_us) * 1000 / $(truth "$UNITS"))) >"$1.$2"
	fi >log
	read -r COST <"$1.$2"
}

print_row() {
	printf '%-28s %8s   %-12s %8s %8s\n' "$@"
}

# compare WORKLOAD UNITS ROWS
compare() {
	UNITS=$2
	cost "$1" bare
	bare=$COST
	printf '\n%s: for each of its %s, which takes %d bare\n' "$1" "$UNITS" "$bare"
	print_row job kstall peer adds ratio
	echo "$3" | grep . | while read -r ours peer job; do
		cost "$1" "$ours" </dev/null
		added=$((COST - bare))
		cost "$1" "$peer" </dev/null
		theirs=$((COST - bare))
		ratio=-
		[ "$theirs" = 0 ] || ratio=$(awk "BEGIN { printf \"%.1f%%\", 100 * $added / $theirs }")
		print_row "$job" "$added" "$peer" "$theirs" "$ratio"
	done
}

echo "Instructions added, on $KERNEL ($(uname -r))"
for workload in $WORKLOADS; do
	compare "$workload" switches "$ROWS"
done
for workload in $LOCK_WORKLOADS; do
	compare "$workload" acquisitions "$LOCK_ROWS"
done
compare_samplers

. /root/startup.sh
