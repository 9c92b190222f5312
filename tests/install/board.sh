#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What make board builds runs on an arm64 machine that has only busybox.
# timeout: 1200

# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

kernel=6.12-arm64
fetch_kernel $kernel
rm -f "$BUILD/board/tools/kstall"
# As in kbuild(), the module needs no description from pahole.
locked "$BUILD/board" make -s -j"$(nproc)" -C "$TOP" board OUT="$SCRATCH" \
	KDIR="$(kernel_dir $kernel)/headers" CONFIG_DEBUG_INFO_BTF_MODULES= >said
assert_grep "no 'scale' \(cminpack\)" said

build_workloads arm64
"$TOP/tests/qemu/run" -B -k $kernel -m icount -f board "$TOP/tests/install/on-board.sh"
