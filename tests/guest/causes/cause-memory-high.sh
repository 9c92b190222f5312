# SPDX-License-Identifier: GPL-2.0
# memory.high is named with its cgroup, as long as PSI says; reclaim at memory.max is not it.

. /tests/lib/causes.sh

# Without swap nothing can be reclaimed, so the kernel pauses the thread.
limit limited memory high 4M
record causes in_cgroup limited/below workload toucher 5
assert_ge "the pauses" "$(truth waited_us)" 100000
assert_cause toucher memory_high "$(truth waited_us)" 1 object /limited bucket blocked
if [ -e "$CGROUPS/limited/memory.pressure" ]; then
	assert_cause toucher memory_high "$(pressure_us "$CGROUPS/limited/memory.pressure")" 5
fi

make_disk 100
echo 8M >"$CGROUPS/limited/memory.high"
record causes in_cgroup limited/below dd if=/dev/nullb0 of=/dev/null bs=64k count=512
assert_ge "reclaim at memory.high" "$(cause_us dd memory_high object /limited bucket cpu_reclaim)" 1000
assert_eq "other reclaim" "$(cause_us dd other bucket cpu_reclaim)" 0
assert_consistent

echo max >"$CGROUPS/limited/memory.high"
echo 8M >"$CGROUPS/limited/memory.max"
record causes in_cgroup limited/below dd if=/dev/nullb0 of=/dev/null bs=64k count=512
assert_ge "reclaim at memory.max" "$(cause_us dd other bucket cpu_reclaim)" 1000
assert_eq "memory_high then" "$(cause_us dd memory_high)" 0
