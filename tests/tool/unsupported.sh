#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A kernel that kstall can't run on stops the build with one sentence.

# shellcheck source=tests/qemu/common.sh
. "$(dirname "$0")/../qemu/common.sh"
# shellcheck source=tests/qemu/build.sh
. "$TOP/tests/qemu/build.sh"

make_scratch
fetch_kernel "$DEFAULT_KERNEL"
link_sources "$TOP/module" "$SCRATCH/module"

# refused SENTENCE VARIABLE: the variable stands in for that kernel's own.
refused() {
	! kbuild "$DEFAULT_KERNEL" M="$SCRATCH/module" "$2" modules 2>"$SCRATCH/said" ||
		die "it builds with $2"
	grep -v '^make' "$SCRATCH/said" | tee "$SCRATCH/lines"
	[[ $(wc -l <"$SCRATCH/lines") == 1 ]] || die "more than one line for $2"
	grep -qF "$1" "$SCRATCH/lines" || die "no '$1' for $2"
}

refused "needs Linux 6.1 or later, not 6.0" PATCHLEVEL=0
refused "needs Linux 6.1 or later, not 5." VERSION=5
refused "runs on x86-64 and arm64 only" CONFIG_X86_64=
refused "needs a kernel with CONFIG_EVENT_TRACING" CONFIG_EVENT_TRACING=
