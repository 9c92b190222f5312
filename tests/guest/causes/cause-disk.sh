# SPDX-License-Identifier: GPL-2.0
# A disk is named, also in a fault and behind a ring; an idle ring polls; io.max is not the disk.

. /tests/lib/causes.sh

allow_for_checkers 20

make_disk 5000
record causes workload reader /dev/nullb0 20
assert_cause reader disk 100000 2 object nullb0
record causes workload mapper /dev/nullb0 10
assert_cause mapper disk 50000 3 object nullb0 bucket fault

for kind in uring aio; do
	record causes workload rings $kind /dev/nullb0 20
	assert_cause rings disk 100000 3 object nullb0
	assert_cause quiet poll 100000 5
	assert_eq "the idle one's disk" "$(cause_us quiet disk)" 0
done

limit limited io max "$(cat /sys/block/nullb0/dev) riops=20"
record causes in_cgroup limited/below workload reader /dev/nullb0 20
assert_ge "the time held back" "$(truth waited_us)" 500000
assert_cause reader io_limit $(($(truth waited_us) - 100000)) 2 object /limited
assert_cause reader disk 100000 2
record causes in_cgroup limited/below workload rings uring /dev/nullb0 20
assert_cause rings io_limit $(($(truth waited_us) - 100000)) 2 object /limited

# A limit that is never reached.
echo "$(cat /sys/block/nullb0/dev) riops=100000" >"$CGROUPS/limited/io.max"
record causes in_cgroup limited/below workload reader /dev/nullb0 20
assert_eq "io_limit below the limit" "$(cause_us reader io_limit)" 0
assert_consistent
