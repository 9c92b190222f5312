# SPDX-License-Identifier: GPL-2.0
# The presets fault and reclaim; and shrink adds up to vmstat's count, with MGLRU on and off.
# needs: tool
# kernels: 6.1-amd64 6.12-amd64

. /tests/lib/hist.sh

make_disk 5000
hist fault --by major -- workload mapper /dev/nullb0 20
assert_eq "major faults" "$(group 1 "$BUCKET_LIST")" '[[4097,8192,20]]'

lru=/sys/kernel/mm/lru_gen/enabled
was=$(cat $lru)
trap 'echo "$was" >$lru' EXIT
make_cgroup small
echo 8M >/sys/fs/cgroup/small/memory.max
thrash='echo $$ >/sys/fs/cgroup/small/cgroup.procs; dd if=/dev/nullb0 of=/dev/null bs=64k count=256'
for mglru in y n; do
	echo $mglru >$lru
	before=$(vmstat 'pgsteal_(anon|file)')
	hist shrink -- sh -c "$thrash"
	assert_ge "pages, with MGLRU $mglru" "$(json .total)" 2000
	assert_eq "the same in vmstat" "$(json .total)" $(($(vmstat 'pgsteal_(anon|file)') - before))
done

hist reclaim --by kind -- sh -c "$thrash"
assert_eq kinds "$(json '[.groups[].key]')" '["memcg"]'
