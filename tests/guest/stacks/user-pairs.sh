# SPDX-License-Identifier: GPL-2.0
# An off-wake graph has only pairs that occurred.
# machine: icount
# needs: tool

. /tests/lib/user.sh

cp /programs/pie paired
kstall record -o run -- ./paired paired
fold offwake
pair() {
	folded_sum folded "^paired;.*;take_$1;.*\[sleep\];--;.*;give_$2;"
}
assert_eq "the time of pairs that never occurred" $(($(pair tea milk) + $(pair milk tea))) 0
waited=$(folded_sum folded '^paired;.*pipe_read.*\[sleep\]')
assert_near "the time of the true pairs" $(($(pair tea tea) + $(pair milk milk))) "$waited" 1
# Naps of 600 and 200 us, each with 50 us of the timer's slack.
assert_between "the longer one's share" $((100 * $(pair tea tea) / waited)) 64 80
total=$(folded_sum folded '^paired;')
fold offcpu
assert_near "the off-wake graph's total" "$total" "$(folded_sum folded '^paired;')" 1
