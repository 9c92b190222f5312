#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A fresh clone installs in a clean Debian root, works there, and uninstalls without a trace.
# needs: slow
# timeout: 1800

# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/install/root.sh
. "$TOP/tests/install/root.sh"

make_root
root_files >before

# In a chroot, the running kernel is this machine's.
make=(make -s -j"$(nproc)" -C /root/kstall KDIR="/lib/modules/$RELEASE/build")
in_root "${make[@]}" install
assert_eq "changes to the clone" "$(in_root git -C /root/kstall status --porcelain)" ""

boot_root /usr/local/bin/kstall

in_root "${make[@]}" uninstall
assert_eq "the change in the root's files" "$(root_files | diff before -)" ""
assert_no_grep kstall "$ROOT/usr/lib/modules/$RELEASE/modules.dep"
