# SPDX-License-Identifier: GPL-2.0
# why finds planted I/O and keeps planted sleep apart from it.
# machine: icount
# needs: tool
# kernels: 6.* latest-* debug-amd64

. /tests/lib/tool.sh

make_disk 5000
kstall why --json -o run -- sh -c 'workload sleeper 10 30000
	dd if=/dev/nullb0 of=/dev/null bs=65536 count=40 iflag=direct' >why.json
assert_eq "the largest stall" "$(jq -r '.stalled.buckets[0].bucket' why.json)" io
assert_near io "$(bucket_us why.json stalled io)" 200000 3
assert_eq "its thread" "$(jq -r '.stalled.buckets[0].threads[0].comm' why.json)" dd
assert_near sleep "$(thread_us run sleeper sleep)" 300000 1
assert_eq "sleep among the stalls" "$(bucket_us why.json stalled sleep)" 0
assert_eq "the recording's mode" "$(stat -c %a run)" 600

kstall report run >why
assert_grep '^  disk .* nullb0: 40 waits, avg (4\.9|5\.[01]). ms' why
assert_grep '100.0%  read\(\) > .*(submit_bio_wait|bio_await)' why
assert_no_grep '^Lost' why

kstall flame run --folded >folded
assert_near "folded sleep" "$(folded_sum folded '^sleeper;.*;do_nanosleep;.*\[sleep\] ')" 300000 1

cat "$KSTALL/snapshot" >by-hand
kstall report by-hand >again
# Only the tool has DWARF stacks.
for file in why again; do
	grep -Ev '%  from |user stacks|^Names missing' $file >$file.kernel
done
diff why.kernel again.kernel || fail "the snapshot table reads differently from the recording"
