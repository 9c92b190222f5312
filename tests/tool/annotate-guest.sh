#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# annotate finds the hot instructions of a real arm64 run, in a module and in a vmlinux that KASLR
# has moved, here on the host.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/qemu/common.sh
. "$HERE/../qemu/common.sh"

[[ ${KERNEL:-nmi-arm64} == *nmi-arm64* ]] || skip "KERNEL leaves out nmi-arm64"

# percent_on PATTERN ARGUMENT...: the share of the instructions that match.
percent_on() {
	kstall annotate run.kstall "${@:2}" --json | jq --arg pattern "$1" \
		'[.instructions[] | select(.text | test($pattern)).share] | add * 100 | round'
}

# shellcheck disable=SC2016 # the guest expands it
"$TOP/tests/qemu/run" -k nmi-arm64 -m icount -o . -c '
	setting sample_hz 9973
	record oncpu eval "plant hot_swap 50; workload zeroes 100000"
	cp $KSTALL/snapshot /out/run.kstall'

vmlinux=$CACHE/kernels/nmi-arm64/vmlinux
module=$BUILD/nmi-arm64/tests/module/kstall_test.ko

# The loop has three instructions, and under icount they take equally long.
assert_between "the swap's share" "$(percent_on '^rev ' plant_hot_swap --binary "$module")" 25 42
assert_refused 1 "build id" kstall annotate run.kstall plant_hot_swap --binary "$vmlinux"

# One of the four instructions that clear a word of user memory is the store.
assert_between "the stores' share" "$(percent_on '^sttr ' __arch_clear_user --binary "$vmlinux")" 15 35
linked=$(aarch64-linux-gnu-nm "$vmlinux" | awk '$3 == "__arch_clear_user" { print $1 }')
assert_no_grep " ${linked:0:13}[0-9a-f]{3} vmlinux __arch_clear_user" run.kstall
