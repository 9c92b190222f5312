# SPDX-License-Identifier: GPL-2.0
# Under -icount a nanosecond is an instruction, so a busy workload's time counts them.
set -eu

. /root/tracers.sh
. /root/workloads.sh
. /root/sampler.sh

# kstall's tracer, the peer that it replaces, and the job
ROWS="
threads    runqlat     collect=threads
runq_hist  runqlat     runq event, us.log2 hist
offcpu     offcputime  collect=offcpu
idle       offcputime  loaded, nothing in use
"

# cost WORKLOAD TRACER: instructions per context switch, measured once.
cost() {
	if [ ! -e "$1.$2" ]; then
		"start_$2"
		"run_$1" >truth
		"stop_$2"
		echo $(($(truth elapsed_us) * 1000 / $(truth switches))) >"$1.$2"
	fi >log
	read -r COST <"$1.$2"
}

print_row() {
	printf '%-28s %8s   %-12s %8s %8s\n' "$@"
}

echo "Instructions added to a context switch, on $KERNEL ($(uname -r))"
for workload in $WORKLOADS; do
	cost "$workload" bare
	bare=$COST
	printf '\n%s: a bare switch takes %d\n' "$workload" "$bare"
	print_row job kstall peer adds ratio
	echo "$ROWS" | grep . | while read -r ours peer job; do
		cost "$workload" "$ours" </dev/null
		added=$((COST - bare))
		cost "$workload" "$peer" </dev/null
		print_row "$job" "$added" "$peer" $((COST - bare)) \
			"$(awk "BEGIN { printf \"%.1f%%\", 100 * $added / ($COST - $bare) }")"
	done
done
compare_samplers

. /root/startup.sh
