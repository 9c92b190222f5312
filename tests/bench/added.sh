# SPDX-License-Identifier: GPL-2.0
# kstall alone, on both architectures: a context switch, and a page fault.
# kernels: 6.12-amd64 6.12-arm64
. /root/lib/compare.sh

run_pipes() {
	workload pipes 3000
}

run_faults() {
	workload toucher 40
	echo "faults: 10240"
}

start_faults() {
	setting collect faults
}

stop_faults() {
	setting collect none
	assert_near cpu_fault "$(threads cpu_fault pid "$(truth pid)")" "$(truth elapsed_us)" 50
}

# added WORKLOAD UNITS TRACER...
added() {
	local workload=$1 tracer

	UNITS=$2
	shift 2
	cost "$workload" bare
	bare=$COST
	printf '\n%s: instructions added to each of its %s, which takes %d bare\n' "$workload" "$UNITS" "$bare"
	for tracer; do
		cost "$workload" "$tracer"
		print_row "$tracer" $((COST - bare))
	done
}

echo never >/sys/kernel/mm/transparent_hugepage/enabled
added pipes switches threads causes runq_hist offcpu user culprits timeline armed stacked watch everything
added faults faults faults
