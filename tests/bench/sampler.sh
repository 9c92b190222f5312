# SPDX-License-Identifier: GPL-2.0
# What a sample costs, with its stack: kstall against "perf record -a -g", at one event and rate.
. /root/lib/compare.sh

SAMPLE_HZ=9973

# Prints the instructions that the work took.
sampled_work() {
	workload zeroes 500000 >truth
	echo $(($(truth elapsed_us) * 1000))
}

work_under_kstall() {
	setting sample_event "$1"
	setting sample_hz $SAMPLE_HZ
	setting collect oncpu
	sampled_work
	setting collect none
	assert_near samples "$(samples count)" $(($(status window_us) * SAMPLE_HZ / 1000000)) 10 >log
	assert_grep '^zeroes;.*;vfs_read;' "$KSTALL/oncpu" >log
}

work_under_perf() {
	perf record -q -a -g -e "$1" -F $SAMPLE_HZ -o perf.data -- workload zeroes 500000 >truth
	echo $(($(truth elapsed_us) * 1000))
	perf script -i perf.data -G -F comm >perf.txt
	assert_near samples "$(grep -c zeroes perf.txt)" \
		$(($(truth elapsed_us) * SAMPLE_HZ / 1000000)) 10 >log
}

# per_sample INSTRUCTIONS BARE
per_sample() {
	awk "BEGIN { printf \"%d\", ($1 - $2) / ($1 * $SAMPLE_HZ / 1e9) }"
}

event=cpu-clock
[ "$(expected_sampler)" = timer ] || event=cycles
bare=$(sampled_work)
ours=$(work_under_kstall $event)
peer=$(work_under_perf $event)

heading "Instructions added by a sample of $event, at $SAMPLE_HZ Hz"
print_ratio collect=oncpu "$(per_sample "$ours" "$bare")" "perf -a -g" "$(per_sample "$peer" "$bare")"
