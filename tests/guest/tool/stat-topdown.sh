# SPDX-License-Identifier: GPL-2.0
# --topdown takes its method, encodings and scales from sysfs, for each kind of core.
# No emulated CPU has these events, so made-up PMUs stand in for them.
# machine: smp
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/tool.sh
. /tests/lib/stat.sh

# shares PMU: its method, and its shares in percent.
shares() {
	jq -r ".pmus[$1].topdown | [.method, (.[] | numbers * 100 | round)] | join(\" \")" stat.json
}

fake_pmu cpu_core 0-1 slots:100 topdown-retiring:40 topdown-bad-spec:10 topdown-fe-bound:20 \
	topdown-be-bound:30 topdown-heavy-ops:5 topdown-br-mispredict:8 topdown-fetch-lat:14 \
	topdown-mem-bound:21
fake_pmu cpu_atom 2,3 topdown-retiring:1 topdown-bad-spec:2 topdown-fe-bound:3 topdown-be-bound:4
with_fake_pmus taskset -c 0 kstall stat --topdown --json -- \
	sh -c 'workload counted 0 1000; exec taskset -c 3 workload counted 0 4000' >stat.json
assert_eq "the big cores" "$(shares 0)" "intel-level-2 40 5 35 10 8 2 20 14 6 30 21 9"
assert_eq "the small cores" "$(shares 1)" "intel-atom 10 20 30 40"
assert_between "faults on the big cores" "$(counted page-faults)" 1000 1400
assert_near "faults on the small cores" \
	"$(jq '.pmus[1].counters["page-faults"].value' stat.json)" 4000 3

with_fake_pmus taskset -c 0 kstall stat --topdown -- true >text
assert_grep '^On cpu_atom:' text
assert_grep '^    memory_bound +21\.0%  ####$' text

rm -r pmus
fake_pmu armv9 0-3 cpu_cycles:100 stall_slot:250 stall_slot_frontend:100 stall_slot_backend:150 \
	op_retired:200 op_spec:250 br_mis_pred:1
echo 0x00000000 >pmus/armv9/caps/slots
assert_refused 1 "neither top-down" with_fake_pmus kstall stat --topdown -- true
echo 0x00000005 >pmus/armv9/caps/slots
with_fake_pmus kstall stat --topdown --json -- true >stat.json
assert_eq "an Arm core" "$(shares 0)" "arm-slots 40 10 20 30"

# With hyperthreads, two of the older events count a whole core, which no one process has.
rm -r pmus
fake_pmu cpu 0-3 topdown-total-slots:100 topdown-slots-issued:45 topdown-slots-retired:40 \
	topdown-fetch-bubbles:20 topdown-recovery-bubbles:5
echo config1:21 >pmus/cpu/format/any
echo event=0x02,any=1 >pmus/cpu/events/topdown-total-slots
assert_refused 1 "count the whole system" with_fake_pmus kstall stat --topdown -- true
start_workload counted_twice 0 10000
rm pmus/cpu/cpus
mount --bind pmus "$PMUS"
trap 'umount "$PMUS"' EXIT
stat_until_done --topdown
assert_eq "an older Intel core" "$(shares 0)" "intel-bubbles 40 10 20 30"
