#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The functions view, why's CPU part and the on-CPU flame graphs give what sampled.kstall holds.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

kstall report "$SAMPLED" --view functions --callers >view
assert_grep '^85 samples of cycles, sampler irq; idle CPUs, 50.0% of the weight, are left out' view
assert_grep '^Warning: 20.0% of the profile ran with interrupts masked' view
assert_grep '^40.0% +40.0% +- +memcpy +db$' view
assert_grep '^ +30.0% +<- do_swap_page$' view
assert_grep '^20.0% +20.0% +20.0% +isolate +kswapd0$' view
assert_grep '^ +- +20.0% +- +walk$' view
assert_eq "who keeps interrupts off" "$(tail -n 1 view)" "  20.0%  isolate"

assert_eq "shares by thread" "$(kstall report "$SAMPLED" --view functions --by-thread --json |
	jq -c '[.threads[] | .comm, .share, .functions[0].name]')" \
	'["db",0.8,"memcpy","kswapd0",0.2,"isolate"]'
assert_eq "the second event" "$(kstall report "$SAMPLED" --view functions -e Page-Faults --json |
	jq -c '[.functions[] | .name, .self_weight]')" '["[user]",77]'

kstall report "$SAMPLED" >why
assert_grep '^ON CPU +10.0 s  own work 41.6%, overhead 58.4%$' why
assert_grep ': reclaim 5.0%, kswapd 20.0%, faults 20.0%, spinning 3.0%, interrupts 10.4%$' why
assert_grep '^  cycles  40.0%  memcpy +db$' why
assert_grep '^Warning: 20.0%' why
assert_eq "why's JSON" "$(kstall report "$SAMPLED" --json |
	jq -c '.oncpu | [.kswapd_ns, .held_back_share, .functions[0].name]')" \
	'[2000000000,0.2,"memcpy"]'

kstall flame "$SAMPLED" --kind oncpu --folded >oncpu.folded
assert_grep '^kswapd0;kswapd;walk;walk;isolate;\[irqs-off\] 2000$' oncpu.folded
assert_grep '^\[idle\];do_idle;default_idle_call 10000$' oncpu.folded
kstall flame "$SAMPLED" --kind wall --folded >wall.folded
assert_grep '^db;\[user\] 2925000$' wall.folded
assert_grep '^cron;\[unsampled\] 200000$' wall.folded
assert_eq "wall time" "$(awk '{ sum += $NF } END { print sum }' wall.folded)" 12200000
kstall flame "$SAMPLED" --kind wall -o wall.svg
xmllint --noout wall.svg
assert_grep '<title>db \(10.0 s, ' wall.svg

assert_refused 1 "no samples; record with oncpu" kstall report "$PLANTED" --view functions
assert_refused 1 "no samples of 'r8'" kstall flame "$SAMPLED" --kind oncpu -e r8 --folded
assert_refused 2 "add --view functions" kstall report "$SAMPLED" --callers
edited 's/cycles/r8/' "$SAMPLED" >timeless
assert_refused 1 "none of its events measures time" kstall flame timeless --kind wall --folded
for damage in 's/^3 7 cy/9 7 cy/' 's/^3 7 cy/3 70 cy/' 's/softirq on/nowhere on/' \
	's/cpu_fault kernel/io kernel/' 's/ 77 77 / 77 18446744073709551615 /'; do
	edited "$damage" "$SAMPLED" >damaged
	assert_refused 1 damaged kstall report damaged
done
