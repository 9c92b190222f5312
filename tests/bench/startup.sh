# SPDX-License-Identifier: GPL-2.0
# From exec until the tracer is collecting and only waits.
# machine: tight
. /root/lib/compare.sh

# The clock leaps while the guest waits for the host, so all run from memory.
mkdir local
for program in "$(which kstall)" "$(which runqlat)" "$(which offcputime)"; do
	cp "$program" local
	LD_TRACE_LOADED_OBJECTS=1 "$program" | awk '$2 == "=>" { print $3 }' | xargs -I{} cp {} local
done
[ ! -d /usr/lib/debug ] || mount -t tmpfs tmpfs /usr/lib/debug
export PATH="$PWD/local:$PATH" LD_LIBRARY_PATH="$PWD/local"

# startup COMMAND FUNCTION: the median of three, with its time on a CPU and waiting for one.
startup() {
	for _ in 1 2 3; do
		workload startup "$@" >truth
		sleep 1
		echo "$(truth startup_us) $(truth cpu_us) $(truth runq_us)"
	done | sort -n | sed -n 2p
}

# compare_start PEER ARGUMENTS...
compare_start() {
	local peer=$1 theirs arguments total cpu runq

	shift
	theirs=$(startup "$peer" nanosleep)
	for arguments; do
		startup "kstall $arguments" sigtimedwait >median
		read -r total cpu runq <median
		print_ratio "${arguments% -o *}" "$total" "$peer" "${theirs%% *}"
		echo "    on a CPU $cpu, waiting for one $runq; it leaves $(status memory_kb) KiB of tables"
	done
}

# The first runs swap, since a new window comes before the last one goes.
startup "kstall record -o run.kstall" sigtimedwait >median
heading "Microseconds to start"
compare_start runqlat "hist runq"
compare_start offcputime "record -o run.kstall"

workload storm 4 36 1000000 >/dev/null &
sleep 1
heading "Microseconds to start, during a swap storm"
compare_start offcputime "record -o run.kstall" "record --collect offcpu,user -o run.kstall"
