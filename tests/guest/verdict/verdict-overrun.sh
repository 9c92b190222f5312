# SPDX-License-Identifier: GPL-2.0
# One request in 100,000 is found with its path, and totals hold, in a run far longer than the rings.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 900

. /tests/lib/verdict.sh

start_league
as_command workload requests unix 100000 1000 100 0 command
assert_ge "the rings' laps" $(($(value overwritten_records run) / 65536)) 5
assert_verdict 'server timer' "$(truth planted_us)"
assert_eq "what its path misses" "$(jq '.outliers[0].path.missing_ns' json)" 0

setting timeline_kb 4
make_disk 1000
as_server victim scene - disk 1000
assert_verdict 'culprit disk nullb0' "$(truth planted_us)"
as_server victim scene mutex disk 1000
# That is the victim's whole wait, since the timeline has only a part of what the holder did.
assert_verdict 'culprit disk nullb0' 1000000
