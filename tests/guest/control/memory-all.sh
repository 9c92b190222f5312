# SPDX-License-Identifier: GPL-2.0
# Everything together stays within 40 MiB, by the module's own count and by the kernel's.
# machine: smp

vmalloc_kb() {
	awk '$1 == "VmallocUsed:" { print $2 }' /proc/meminfo
}

before=$(vmalloc_kb)
echo 1 >"$EVENTS/enable"
setting collect all
contend mutex 10 3 >/dev/null
assert_between memory_kb "$(status memory_kb)" 1024 40960
assert_between "the growth of VmallocUsed" $(($(vmalloc_kb) - before)) 1024 40960
echo 0 >"$EVENTS/enable"
