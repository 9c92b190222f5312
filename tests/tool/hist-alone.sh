#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kstall-hist is "kstall hist", without the libraries that only the other commands need.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

"$KSTALL" hist --from "$HERE/saved.hist" --json >whole
"$KSTALL-hist" --from "$HERE/saved.hist" --json >alone
assert_ge "its count" "$(jq .count alone)" 1
cmp whole alone

readelf -d "$KSTALL" >needs
assert_grep libdw needs
readelf -d "$KSTALL-hist" >needs
assert_no_grep 'libdw|cminpack' needs
