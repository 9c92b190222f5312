# SPDX-License-Identifier: GPL-2.0
# The tool's on-CPU views of a real run: planted shares, the warning, and advice.
# needs: tool
# kernels: 6.12-*

. /tests/lib/tool.sh

# percent FILE FILTER
percent() {
	jq "$2 * 100 | round" "$1"
}

modprobe kstall_test
setting sample_hz 9973
kstall why -o run.kstall -- workload writer "$PLANTS/plant" "locked 100" >summary
assert_between "burn_open's share" \
	"$(sed -En 's/^  (cycles|cpu-clock) +([0-9]+).[0-9]%  burn_open +writer$/\2/p' summary)" 70 79
kstall report run.kstall --view functions --json >view.json
assert_between "burn_locked's masked share" \
	"$(percent view.json '(.functions[] | select(.name == "burn_locked").irqs_off_share)')" 20 30
for kind in oncpu wall; do
	kstall flame run.kstall --kind $kind --folded >folded
	assert_near "the tool's $kind" "$(folded_sum folded burn_open)" \
		"$(folded_sum "$KSTALL/$kind" burn_open)" 1
done

kstall doctor >said
assert_grep "^ok +sampler +.*, by $(expected_sampler)\$" said
case $(expected_sampler) in
pseudo-nmi) assert_no_grep 'Warning|nmi\)' summary ;;
*)
	assert_between "the share in the warning" \
		"$(sed -En 's/^Warning: ([0-9]+).[0-9]% of the profile ran with interrupts masked.*/\1/p' summary)" 20 29
	;;
esac
[ "$(expected_sampler)" != irq ] ||
	assert_grep 'CONFIG_ARM64_PSEUDO_NMI=y and irqchip.gicv3_pseudo_nmi=1' said

kstall why --json -- workload writer "$PLANTS/plant" "softirq 100" >why.json
assert_between "the interrupts' share" \
	"$(percent why.json '.oncpu | .interrupts_ns / .total_ns')" 22 28

assert_refused 1 "can't sample cache-misses" kstall record -o none -e cache-misses -- true
page_kb=$(awk '/^KernelPageSize/ { print $2; exit }' /proc/self/smaps)
kstall record -o faults.kstall -e page-faults -- workload toucher $((page_kb * 4))
assert_near faults "$(kstall report faults.kstall --view functions --json | jq .weight)" 4096 5
assert_eq "the setting afterwards" "$(cat "$KSTALL/sample_event")" default
