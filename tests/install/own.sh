#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make shell KDIR=DIR" boots a tree that was built with the fragments, and says what another lacks.
# needs: slow
# timeout: 3600

# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

kernel_make() {
	make -s -j"$(nproc)" -C source O="$SCRATCH/tree" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- "$@"
}

# refuses TARGET PATTERN
refuses() {
	assert_fails make -s -C "$TOP" "$1" KDIR="$SCRATCH/tree"
	assert_grep "$2" stderr
	assert_eq "the lines that say so" "$(grep -Evc '^(make|Building)' stderr)" 1
}

mkdir source tree
refuses shell 'no kernel has been configured in'
unpack_source source
kernel_make allnoconfig
refuses shell 'lacks .*CONFIG_MODULES .*: merge .*tests/qemu/config/\{base,arm64\} into its'

cat "$TOP"/tests/qemu/config/{base,arm64} >>tree/.config
echo 'CONFIG_LOCALVERSION="-mine"' >>tree/.config
kernel_make olddefconfig 2>/dev/null
refuses demo 'lacks .*CONFIG_PERF_EVENTS'
refuses shell 'has no arch/arm64/boot/Image'

kernel_make Image modules
: >screen
# shellcheck disable=SC2016,SC2094 # the guest expands it, and is typed at once it prompts
{
	timeout 1500 sh -c 'until grep -q "# " screen; do sleep 1; done'
	echo 'echo threads >$KSTALL/collect; grep ^kernel $KSTALL/status; poweroff -f'
} | make -s -C "$TOP" shell KDIR="$SCRATCH/tree" >screen
assert_grep '^kernel: .*-mine' screen
