# SPDX-License-Identifier: GPL-2.0
# Under -icount a nanosecond is an instruction, so a busy workload's time counts them.
set -eu

. /root/lib/tracers.sh

print_row() {
	printf '%-36s %9s   %-14s %9s %8s %8s\n' "$@" | sed 's/ *$//'
}

# percent PART WHOLE
percent() {
	awk -v part="$1" -v whole="$2" \
		'BEGIN { print whole ? sprintf("%.1f%%", 100 * part / whole) : "-" }'
}

# heading TEXT...
heading() {
	printf '\n%s\n' "$*"
	print_row job kstall peer peer\'s ratio
}

# print_ratio JOB OURS PEER THEIRS
print_ratio() {
	print_row "$@" "$(percent "$2" "$4")"
}

# What all tasks have run, the tracer and kernel workers included.
instructions() {
	awk '$1 == "cpu0" { print $8 }' /proc/schedstat
}

# spent COMMAND...: in millions of instructions.
spent() {
	local before

	before=$(instructions)
	"$@" >log 2>&1 || fail "'$*' failed: $(cat log)"
	echo $((($(instructions) - before) / 1000000))
}

# cost WORKLOAD TRACER: set COST to the instructions for each of the workload's
# UNITS.  run_WORKLOAD prints "elapsed_us:" and a line that counts the units.
cost() {
	if [ ! -e "$1.$2" ]; then
		"start_$2"
		"run_$1" >truth
		"stop_$2"
		echo $(($(truth elapsed_us) * 1000 / $(truth "$UNITS"))) >"$1.$2"
	fi >log </dev/null
	read -r COST <"$1.$2"
}

# compare WORKLOAD UNITS ROWS: a row has kstall's tracer, its peer, and the job.
compare() {
	UNITS=$2
	cost "$1" bare
	bare=$COST
	heading "$1: instructions added to each of its $UNITS, which takes $bare bare"
	echo "$3" | grep . | while read -r ours peer job; do
		cost "$1" "$ours"
		added=$((COST - bare))
		cost "$1" "$peer"
		print_ratio "$job" "$added" "$peer" $((COST - bare))
	done
}

# start_meter, then read_meter: set COST to the instructions that probes took for
# each context switch in between.  The meter's own are left in unless OWN is set.
start_meter() {
	plant meter 1 >/dev/null
}

read_meter() {
	cat "$PLANTS/meter" >meter
	plant meter 0 >/dev/null
	COST=$((($(value ns meter) - ${OWN:-0} * $(value calls meter)) / $(value switches meter)))
}

# Sets OWN to what the meter counts for a tracepoint that has no other probe.
calibrate_meter() {
	start_meter
	workload pipes 1000 >truth
	read_meter
	OWN=$(($(value ns meter) / $(value calls meter)))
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

# compare_metered WORKLOAD...
compare_metered() {
	local workload tracer peer

	calibrate_meter
	for workload; do
		metered "$workload" offcputime
		peer=$COST
		heading "$workload: instructions in probes for each of $(value switches meter) switches"
		for tracer in user everything; do
			metered "$workload" $tracer
			print_ratio $tracer "$COST" offcputime "$peer"
		done
		echo "stacks reused without a walk:" \
			"$(percent "$(status reused_stacks)" $(($(status reused_stacks) + $(status unwinds))))"
	done
}
