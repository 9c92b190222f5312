# SPDX-License-Identifier: GPL-2.0
# Windows with stacks come and go while the sample event keeps the table of stacks in use.

echo 1 >"$EVENTS/sample/enable"
verify_stacks
for _ in 1 2 3; do
	record offcpu workload sleeper 20 1000
	assert_near "the sleep" "$(folded_sum "$KSTALL/offcpu" '^sleeper;.*nanosleep.*\[sleep\]')" \
		"$(truth sleep_us)" 10
done
assert_eq wrong_unwinds "$(status wrong_unwinds)" 0
