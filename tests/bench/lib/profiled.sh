# SPDX-License-Identifier: GPL-2.0
# The guest's part of ../profile. Each CPU has a pair of processes that bounce a byte.
. /root/lib/compare.sh

switches() {
	awk '$1 == "ctxt" { print $2 }' /proc/stat
}

run_pairs() {
	local pairs='' cpu

	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" workload pipes $((16000 / $(nproc) + 2000)) >/dev/null &
		pairs="$pairs $!"
	done
	# shellcheck disable=SC2086 # a list
	wait $pairs
}

modprobe kstall_test
cp /proc/kallsyms /out/kallsyms
nth=0
while read -r tracer; do
	"start_$tracer"
	before=$(switches)
	echo mark 0 >"$PLANTS/plant"
	run_pairs
	echo mark 0 >"$PLANTS/plant"
	echo $(($(switches) - before)) >"/out/$((nth += 1)).switches"
	setting collect none
	: >"$EVENTS/runq/trigger"
	: >"$EVENTS/offcpu/trigger"
done </root/tracers
