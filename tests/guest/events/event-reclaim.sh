# SPDX-License-Identifier: GPL-2.0
# Thrashing under memory.max is memcg reclaim, not direct, with the pages that the cgroup lost.
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/hist.sh

make_disk 10
trigger reclaim keys=comm,kind,order:vals=us,nr_reclaimed
record threads fill_cache small 24
stolen=$(awk '$1 == "pgsteal" { print $2 }' /sys/fs/cgroup/small/memory.stat)

assert_ge "the pages stolen" "$stolen" 4000
assert_near nr_reclaimed "$(counted reclaim nr_reclaimed 'comm: dd .*kind: memcg .*order: +0 ')" \
	"$stolen" 5
assert_eq "other kinds" "$(counted reclaim hitcount 'kind: (direct|node|compact)')" 0
assert_near "the episodes' us" "$(counted reclaim us 'comm: dd ')" \
	"$(threads cpu_reclaim+reclaim comm dd)" 2
