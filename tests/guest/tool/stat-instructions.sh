# SPDX-License-Identifier: GPL-2.0
# A loop's instructions are counted, also by turns; at icount shift 0, each takes one cycle.
# machine: icount
# needs: tool
# kernels: *-arm64

. /tests/lib/stat.sh

kstall stat --ledger --json -- workload counted 200000000 0 >stat.json
assert_near instructions "$(counted instructions)" 200000000 1
assert_eq "their state" "$(counted instructions state)" counted
assert_near IPC "$(thousandths ipc)" 1000 1
assert_near CPI "$(thousandths cpi)" 1000 1
assert_near "the ledger's cpu" "$(jq .ledger.cpu_ns stat.json)" 200000000 1
assert_eq "cache misses, which QEMU lacks" "$(counted cache-misses state)" "not supported"

# Six nested runs want twelve counters, and the core has seven.
kstall stat --no-ledger --json -- kstall stat --no-ledger -- kstall stat --no-ledger -- \
	kstall stat --no-ledger -- kstall stat --no-ledger -- \
	sh -c 'kstall stat --no-ledger --json -- workload counted 600000000 0 >stat.json' \
	>outer.json 2>inner
assert_eq "the state by turns" "$(counted instructions state)" scaled
assert_between coverage "$(thousandths counters.instructions.coverage)" 300 700
assert_near "scaled instructions" "$(counted instructions)" 600000000 1
assert_near "IPC by turns" "$(thousandths ipc)" 1000 1
assert_grep 'instructions .* 1\.00 IPC  \(multiplexed: scaled from [3-6].\..% ' inner
