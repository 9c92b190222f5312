# SPDX-License-Identifier: GPL-2.0
# In the shared storm, our hottest kernel functions, and the diff between MGLRU off and on, agree
# with those of a perf that watches the same runs.
# kernels: nmi-arm64
# machine: tight
# needs: tool slow
# timeout: 900

# storm NAME: leaves both profiles of the storm's threads, in kernel mode, as NAME.*.
storm() {
	kstall record -o "$1.kstall" --collect oncpu -e cycles -- \
		perf record -q -a -e cycles -F 2999 -B -N --synth=no -o "$1.data" -- \
		workload sharers 150 64 300
	kstall flame "$1.kstall" --kind oncpu --folded | grep -E '^(sharers|kswapd0);' |
		grep -vF '[user]' >"$1.folded"
	perf script -i "$1.data" -F comm,period,ip,sym | awk '
		($1 == "sharers" || $1 == "kswapd0") && $3 ~ /^ffff/ { sum[$4] += $2; all += $2 }
		END { for (name in sum) print name, int(1000 * sum[name] / all + 0.5) }' >"$1.perf"
}

# perf_share RUN FUNCTION, in tenths of a percent.
perf_share() {
	awk -v name="$2" '$1 == name { share = $2 } END { print share + 0 }' "$1.perf"
}

# top_ten FIELD: the ten functions with the largest such share, and that share.
top_ten() {
	jq -r "[.functions[] | [.name, (.self_share.$1 * 1000 | round)]] |
		sort_by(.[1] | fabs) | reverse | .[:10][] | join(\" \")" diff.json >top
	assert_eq "the number of functions" "$(wc -l <top)" 10
}

# assert_agrees WHAT OURS PERFS TOLERANCE
assert_agrees() {
	assert_between "$1, in 0.1%," "$2" $(($3 - $4)) $(($3 + $4))
}

setting sample_hz 3001
echo n >/sys/kernel/mm/lru_gen/enabled
storm before
echo y >/sys/kernel/mm/lru_gen/enabled
storm after
assert_ge "reverse-map walks, in 0.1%," "$(share ';rmap_walk' before.folded)" 100

kstall diff before.folded after.folded --json >diff.json
for run in before after; do
	top_ten $run
	while read -r name ours; do
		assert_agrees "$name's share $run" "$ours" "$(perf_share $run "$name")" 50
	done <top
done
# The changes are of 2 points at most, so 5 points would pass anything.
top_ten change
assert_grep '^lru_gen_look_around [1-9]' top
while read -r name ours; do
	assert_agrees "$name's change" "$ours" \
		$(($(perf_share after "$name") - $(perf_share before "$name"))) 15
done <top
