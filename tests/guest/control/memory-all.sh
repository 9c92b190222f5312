# SPDX-License-Identifier: GPL-2.0
# A window with everything takes 32 MiB and 1 MiB for each CPU at most, by the module's own count and
# by the kernel's. The events add less than 4 MiB.
# machine: smp

vmalloc_kb() {
	awk '$1 == "VmallocUsed:" { print $2 }' /proc/meminfo
}

limit=$(((32 + $(nproc)) * 1024))
modprobe kstall_test
before=$(vmalloc_kb)
setting collect all,timeline
contend mutex 10 3 >/dev/null
assert_between memory_kb "$(status memory_kb)" 1024 $limit
assert_between "the growth of VmallocUsed" $(($(vmalloc_kb) - before)) 1024 $limit
echo 1 >"$EVENTS/enable"
assert_le "memory_kb with the events" "$(status memory_kb)" $((limit + 4096))
echo 0 >"$EVENTS/enable"
