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

# startup_us COMMAND FUNCTION: the median of three.
startup_us() {
	for _ in 1 2 3; do
		workload startup "$@" >truth
		sleep 1
		truth startup_us
	done | sort -n | sed -n 2p
}

# compare_start JOB OURS PEER
compare_start() {
	local ours peer

	ours=$(startup_us "$2" sigtimedwait)
	peer=$(startup_us "$3" nanosleep)
	print_ratio "$1" "$ours" "$3" "$peer"
}

heading "Microseconds to start"
compare_start "kstall hist runq" "kstall hist runq" runqlat
compare_start "kstall record" "kstall record -o run.kstall" offcputime

workload storm 4 36 1000000 >/dev/null &
sleep 1
heading "Microseconds to start, during a swap storm"
compare_start "kstall record" "kstall record -o run.kstall" offcputime
