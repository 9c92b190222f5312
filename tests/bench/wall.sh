# SPDX-License-Identifier: GPL-2.0
# Wall time with four CPUs, as the median of interleaved runs.
# machine: smp
. /root/lib/compare.sh

run_pairs() {
	local start pairs='' cpu

	start=$(cut -d' ' -f1 /proc/uptime)
	for cpu in 0 1 2 3; do
		taskset -c $cpu workload pipes 10000 >/dev/null &
		pairs="$pairs $!"
	done
	# shellcheck disable=SC2086 # a list
	wait $pairs
	awk -v start="$start" '{ printf "elapsed_us: %d\nswitches: 80000\n", ($1 - start) * 1e6 }' /proc/uptime
}

export UNITS=switches
for _ in 1 2 3 4 5; do
	for tracer in bare user offcputime; do
		cost pairs $tracer
		echo "$COST" >>$tracer.all
		rm pairs.$tracer
	done
done

median() {
	sort -n "$1.all" | sed -n 3p
}

bare=$(median bare)
heading "Nanoseconds added to a switch under emulation, which takes $bare bare"
print_ratio offcpu,user $(($(median user) - bare)) offcputime $(($(median offcputime) - bare))
