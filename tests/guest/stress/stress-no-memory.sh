# SPDX-License-Identifier: GPL-2.0
# Each slab and per-CPU allocation fails in turn: see tests/workloads/exhaust.c.
# kernels: debug-amd64
# needs: slow
# timeout: 600

. /tests/lib/stress.sh

FAILSLAB=/sys/kernel/debug/failslab
echo 0 >$FAILSLAB/verbose
echo N >$FAILSLAB/ignore-gfp-wait
# A slab cache's tries for a large page would count too, and come at random.
echo 99 >/sys/kernel/debug/fail_page_alloc/min-order

# exhaust ACTION PATH ARGUMENT...
exhaust() {
	workload "exhaust_$1" "$2" ${3+"$3"} ${4+"$4"} >truth
	assert_between "errors in $*" "$(truth errors)" 1 "$(truth allocations)"
}

sizes="max_threads=128 max_stacks=64"
# shellcheck disable=SC2086 # a list
reload $sizes
record offcpu workload sleeper 1 1000

exhaust write "$PARAMETERS/collect" all,timeline none
for pair in pids=1 cgroup=/ functions=vfs_read sample_event=cpu-clock; do
	exhaust write "$PARAMETERS/${pair%=*}" "${pair#*=}" ' '
done
# The kernel itself warns if it had no memory to follow thread names.
echo 0 >"$TRACING/options/record-cmd"
setting functions vfs_statx
exhaust write "$EVENTS/func/enable" 1 0
for event in reclaim block_io; do
	exhaust write "$EVENTS/$event/enable" 1 0
done

echo 1 >"$TRACING/options/record-cmd"

record all contend mutex 1 2
# The census has another number for each reader, and allocates nothing.
for table in ${TABLES% census}; do
	exhaust read "$KSTALL/$table"
done

# While loading, only those that the module's own code asks for.  debugfs takes most of them.
files=$(find "$KSTALL" -mindepth 1 | wc -l)
rmmod kstall kstall_test
echo 0xffffffffa0000000 >$FAILSLAB/require-start
echo 0xffffffffff000000 >$FAILSLAB/require-end
workload exhaust_load "$MODULE" "$sizes" >truth
assert_ge "allocations in a load" "$(truth allocations)" "$files"
assert_eq "warnings about files" "$(dmesg | grep -c 'kstall: cannot create .* in debugfs')" \
	"$(grep '^files:' truth | grep -vcx "files: $files")"

# Now the per-CPU ones alone: no slab allocation comes from an empty range.
echo 0 >$FAILSLAB/require-start
echo 0 >$FAILSLAB/require-end
plant fail-percpu 1
workload exhaust_load "$MODULE" "$sizes" >truth
assert_eq "failed loads" "$(truth errors)" 1
load_module
record offcpu workload sleeper 1 1000
exhaust write "$PARAMETERS/collect" all,timeline none
assert_eq "failed windows" "$(truth errors)" "$(truth allocations)"
# Remembered stacks, the counters of minor and of major faults, and the sampler's.
assert_ge "per-CPU allocations" "$(truth allocations)" 4
exhaust write "$PARAMETERS/sample_event" cpu-clock ' '
plant fail-percpu 0
echo 0xffffffffffffffff >$FAILSLAB/require-end

assert_still_right
