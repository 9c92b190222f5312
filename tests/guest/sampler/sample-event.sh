# SPDX-License-Identifier: GPL-2.0
# The sample event needs no window, and its stack ids are spelled out.
# kernels: *

allow_for_checkers 15
modprobe kstall_test
setting sample_hz 9973
echo 'hist:keys=ip.sym,stack_id:vals=weight,irqs_off if comm == "writer"' >"$EVENTS/sample/trigger"
echo 'hist:keys=held_back,irqs_off,nmi:vals=weight if comm == "writer"' >>"$EVENTS/sample/trigger"
plant locked 100
cp "$EVENTS/sample/hist" hist

total=$(hist_sum hist weight 'stack_id')
assert_near "burn_locked's weight" "$(hist_sum hist weight burn_locked)" $((total / 4)) 20
if [ "$(expected_sampler)" = pseudo-nmi ]; then
	marks='held_back: +0, irqs_off: +1, nmi: +1'
else
	marks='held_back: +1, irqs_off: +0, nmi: +0'
fi
assert_near "marked weight" "$(hist_sum hist weight "$marks")" $((total / 4)) 20
id=$(sed -n 's/.*burn_open.*stack_id: *\([0-9]*\).*/\1/p' hist | tail -n 1)
assert_grep "^$id .*;take_turns;burn_open\$" "$KSTALL/stacks"

setting sample_event page-faults
assert_eq "the sampler after a change" "$(status sampler)" software
