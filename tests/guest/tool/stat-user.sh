# SPDX-License-Identifier: GPL-2.0
# Without root, stat counts what perf_event_paranoid allows, and says so.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/tool.sh
. /tests/lib/stat.sh

paranoia=$(cat /proc/sys/kernel/perf_event_paranoid)
trap 'echo "$paranoia" >/proc/sys/kernel/perf_event_paranoid' EXIT
echo 2 >/proc/sys/kernel/perf_event_paranoid

as_nobody kstall stat --ledger --json -- workload counted 0 5000 >stat.json 2>stderr
assert_near faults "$(counted page-faults)" 5000 2
assert_eq "user mode only, and the ledger" "$(jq -c '[.user_only, .ledger]' stat.json)" "[true,null]"
assert_grep "no ledger" stderr
assert_refused 1 "perf_event_paranoid" as_nobody kstall stat -d 1
