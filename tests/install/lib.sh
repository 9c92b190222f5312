# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of installing share.  Each runs in an empty directory.

# shellcheck source=tests/qemu/common.sh
. "$(dirname "$0")/../qemu/common.sh"
# shellcheck source=tests/qemu/guest.sh
. "$TOP/tests/qemu/guest.sh"
# shellcheck source=tests/guest/lib/assert.sh
. "$TOP/tests/guest/lib/assert.sh"

make_scratch
cd "$SCRATCH" || exit
