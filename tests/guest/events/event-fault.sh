# SPDX-License-Identifier: GPL-2.0
# Twenty major faults on a 5 ms disk, each at its own address; and a minor one for each new page.
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/hist.sh

allow_for_checkers 10

make_disk 5000
trigger fault 'keys=addr:vals=us if comm == "mapper" && major == 1'
workload mapper /dev/nullb0 20 >truth
assert_eq "major faults" "$(counted fault hitcount .)" 20
assert_near "their us" "$(counted fault us .)" 100000 2
grep '^{' "$EVENTS/fault/hist" | awk '{ print $3 }' | sort >addresses
assert_eq "their span" $(($(tail -n 1 addresses) - $(head -n 1 addresses))) $((19 * 4096))

trigger fault 'keys=major if comm == "toucher"'
workload toucher 1 >truth
assert_between "minor faults" "$(counted fault hitcount 'major: +0')" 256 286
assert_eq "major ones" "$(counted fault hitcount 'major: +1')" 0
