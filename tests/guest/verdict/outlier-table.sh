# SPDX-License-Identifier: GPL-2.0
# A slow request is in the table of outliers, early or late, though the rings have long lost it.
# kernels: 6.* latest-* nmi-arm64

. /tests/lib/causes.sh

# Under the checkers, a tick in a request makes a small outlier of its own.
allow_for_checkers 50
setting timeline_kb 16
for slow_one in 2 500; do
	record timeline,offcpu workload requests unix 3000 $slow_one 50 0 command
	cat "$KSTALL/outliers"
	assert_ge overwritten_records "$(status overwritten_records)" 5120
	assert_near "the outlier" "$(total outliers us comm client cause socket_read)" "$(truth planted_us)" 2
	assert_le "the usual wait" "$(total outliers usual_us comm client cause socket_read)" 1000
	assert_eq "the kept sleep" "$(grep -c "^$(truth server) [0-9]* 5[0-9]\{7\} 0 sleep timer" "$KSTALL/snapshot")" 1
done

record timeline,offcpu workload requests unix 50 0 0 2000 command
assert_eq "outliers among the pauses" "$(total outliers us cause timer)" 0
has_checkers || assert_eq "outliers of a steady pace" "$(total outliers us)" 0
