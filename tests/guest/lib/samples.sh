# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the cases of the sampler.

# profile PLANT ARGUMENT: leaves the planting thread's on-CPU stacks in ./profile.
profile() {
	modprobe kstall_test
	setting sample_hz 9973
	record oncpu plant "$@"
	grep '^writer;' "$KSTALL/oncpu" >profile
}

# share PATTERN [FILE]: the part of the folded stacks that match, in tenths of a percent.
share() {
	echo $(($(folded_sum "${2:-profile}" "$1") * 1000 / $(folded_sum "${2:-profile}" .)))
}

# assert_share PATTERN PERCENT POINTS
assert_share() {
	assert_between "the share in 0.1% of '$1'" "$(share "$1")" \
		$((($2 - $3) * 10)) $((($2 + $3) * 10))
}

# samples COLUMNS [KEY VALUE]: like "threads", over the snapshot's samples.
samples() {
	sed -n '/^\[samples\]$/,/^\[/ { /^\[/!p }' "$KSTALL/snapshot" >samples
	column_sum samples "$@"
}

# How this guest's default samples must arrive.
expected_sampler() {
	if [ "$(uname -m)" = x86_64 ]; then
		echo timer
	elif grep -q gicv3_pseudo_nmi=1 /proc/cmdline; then
		echo pseudo-nmi
	else
		echo irq
	fi
}

# check_held_back SAMPLER: a quarter of the time is masked, in sections that are
# shorter than a period, as long, and longer.
check_held_back() {
	local us

	for us in 5 100 2000; do
		profile locked $us
		assert_share ';take_turns;burn_locked;\[irqs-off\] ' 25 5
		assert_le "the unlock's share" "$(share _raw_spin_unlock)" 10
	done
	profile masked 100
	assert_share ';burn_masked;\[irqs-off\] ' 25 5
	assert_eq sampler "$(status sampler)" "$1"
	assert_grep '^missing_nmi: IRQ-masked code needs ' "$KSTALL/status"

	profile three_to_one 100
	assert_le "the share of open work under [irqs-off]" "$(share 'irqs-off')" 19
}
