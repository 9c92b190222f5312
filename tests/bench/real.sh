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

make_disk 100
compare_metered pipes storm fio messaging
