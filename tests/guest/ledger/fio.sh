# SPDX-License-Identifier: GPL-2.0
# io agrees with fio's own total, for a blocking read and for a wait in io_getevents.
# needs: programs

allow_for_checkers 5

make_disk 5000
verify_stacks
for engine in psync libaio; do
	record offcpu fio --name=job --filename=/dev/nullb0 --ioengine=$engine --direct=1 \
		--rw=randread --size=16M --number_ios=100 --clocksource=clock_gettime \
		--thread --output-format=terse
	# In terse output, field 40 is the mean latency of a read in microseconds.
	total=$(awk -F';' '{ printf "%.0f", $40 * 100 }' truth)
	assert_near "fio's total with $engine" "$total" 500000 5
	# The main thread's own I/O is the loading of fio.
	awk '$1 != $2' "$KSTALL/threads" >job
	assert_near "io with $engine" "$(column_sum job io comm fio)" "$total" 5
	assert_consistent
	assert_stacks_exact 100
done
