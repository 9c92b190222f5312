# SPDX-License-Identifier: GPL-2.0
# No thread name breaks a table.

# check NAME-AS-PRINTF-FORMAT EXPECTED
check() {
	# shellcheck disable=SC2059 # the escapes are the point
	record offcpu workload named "$(printf "$1")" 10000
	assert_near "the sleep of $2" "$(threads sleep comm "$2")" 10000 2
	grep -F "$2;" "$KSTALL/offcpu" >folded
	assert_near "its stacks" "$(folded_sum folded '^[^ ]*\[sleep\] [0-9]+$')" 10000 2
	assert_eq "widths of rows" "$(sed 's/^# //' "$KSTALL/threads" | awk '{ print NF }' |
		sort -u | wc -l)" 1
	assert_consistent
	assert_eq "control bytes" "$(tr -d '\n -~\200-\377' <snapshot | wc -c)" 0
}

check 'a;b c\td\ne' a_b_c_d_e
check '<&">' '<&">'
check '\033[31mred\177' '_[31mred_'
check 'caf\303\251' "$(printf 'caf\303\251')"
# The kernel keeps 15 bytes, and so half of the last character.
check 'fourteen-bytes\303\251' fourteen-bytes_

record offcpu workload named '' 10000
assert_eq "fields in the row of a thread with no name" \
	"$(awk -v pid="$(truth pid)" '$1 == pid { print NF }' "$KSTALL/threads")" \
	"$(awk '{ print NF - 1; exit }' "$KSTALL/threads")"
