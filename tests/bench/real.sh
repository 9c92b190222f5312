# SPDX-License-Identifier: GPL-2.0
# Real work, whose stacks vary.  Its own noise would drown a tracer's cost, so the
# meter counts the instructions inside the probes.
# machine: tight
. /root/lib/compare.sh

run_pipes() {
	workload pipes 5000
}

run_storm() {
	workload storm 32 5 2
}

run_fio() {
	fio --name=job --filename=/dev/nullb0 --direct=1 --rw=randrw --size=4M --numjobs=4 \
		--thread --io_size=12M --fsync=16 --output-format=terse
}

run_messaging() {
	perf bench sched messaging -g 2 -l 60
}

# metered WORKLOAD TRACER
metered() {
	{
		"start_$2"
		start_meter
		"run_$1"
		read_meter
		# All that the meter saw, less those of the idle task.
		echo "switches: $(($(value switches meter) / 2))" >truth
		"stop_$2"
	} >log
}

make_disk 100
calibrate_meter
for workload in pipes storm fio messaging; do
	metered $workload offcputime
	peer=$COST
	heading "$workload: instructions in probes for each of $(value switches meter) switches"
	for tracer in user culprits; do
		metered $workload $tracer
		print_ratio $tracer "$COST" offcputime "$peer"
		[ $tracer = user ] || continue
		reused=$(percent "$(status reused_stacks)" $(($(status reused_stacks) + $(status unwinds))))
	done
	echo "stacks reused without a walk: $reused"
done
