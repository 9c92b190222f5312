# SPDX-License-Identifier: GPL-2.0
# Four fio writers on one ext4 file: count and total agree with perf's, on the same run.
# needs: tool
# kernels: 6.12-amd64 6.1-amd64 !rt-amd64 !rtdebug-amd64

. /tests/lib/locks.sh

prepare_fio_writers
setting collect all
perf lock record -q -m 8M -o perf.data -- fio writers.fio >/dev/null
setting collect none
perf lock contention -i perf.data -F contended,wait_total >perf.txt 2>&1
cat perf.txt "$KSTALL/locks"

# perf skips a fixed number of frames to find the caller, which on 6.1 is one too many.
awk '$4 ~ /^rwsem/ && /ext4_|vfs_write/ {
	count += $1
	us += $2 * ($3 == "s" ? 1e6 : $3 == "ms" ? 1e3 : $3 == "us" ? 1 : 1e-3)
} END { printf "count: %d\ntotal_us: %.0f\n", count, us }' perf.txt >truth
grep -E '^#| rwsem .* ext4_[^ ]*$' "$KSTALL/locks" >ours
assert_ge "perf's count" "$(truth count)" 100
assert_near count "$(column_sum ours count)" "$(truth count)" 10
assert_near total_us "$(column_sum ours total_us)" "$(truth total_us)" 10

kstall report "$KSTALL/snapshot" --json >why.json
assert_eq "the holder" "$(jq -r '[.chains[].hops[] | select(.lock.caller == "ext4_buffered_write_iter")]
	[0].culprit | "\(.comm) \(.state)"' why.json)" "fio io"
