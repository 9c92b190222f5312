# SPDX-License-Identifier: GPL-2.0
# From exec until the tracer is counting and only waits.

# The clock leaps while the guest waits for the host, so both run from memory.
mkdir local
for program in "$(which kstall)" "$(which runqlat)"; do
	cp "$program" local
	LD_TRACE_LOADED_OBJECTS=1 "$program" | awk '$2 == "=>" { print $3 }' | xargs -I{} cp {} local
done
export PATH="$PWD/local:$PATH" LD_LIBRARY_PATH="$PWD/local"

# startup_us COMMAND FUNCTION: of a second run, once the caches are warm.
startup_us() {
	workload startup "$@" >truth
	sleep 1
	workload startup "$@" >truth
	truth startup_us
}

ours=$(startup_us 'kstall hist runq' sigtimedwait)
peer=$(startup_us runqlat nanosleep)
printf '\nMicroseconds to start\n'
print_row job kstall peer takes ratio
print_row 'kstall hist runq' "$ours" runqlat "$peer" \
	"$(awk "BEGIN { printf \"%.1f%%\", 100 * $ours / $peer }")"
