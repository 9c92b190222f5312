# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tool's host tests share.  Each runs in an empty directory, with the fixtures in $HERE.

set -eu -o pipefail

HERE=$(cd "$(dirname "$0")" && pwd)
KSTALL=$(realpath "$KSTALL")
PLANTED=$HERE/planted.kstall
export SAMPLED=$HERE/sampled.kstall

# shellcheck source=tests/guest/lib/assert.sh
. "$HERE/../guest/lib/assert.sh"
# shellcheck source=tests/guest/lib/tool.sh
. "$HERE/../guest/lib/tool.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

kstall() {
	"$KSTALL" "$@"
}

# recount: copy a snapshot from stdin, with its last line made right.
recount() {
	LC_ALL=C awk '/^kstall-end / { $0 = "kstall-end " NR - 2 } { print }'
}

# edited SED-SCRIPT [FILE]: the planted recording after an edit.
edited() {
	LC_ALL=C sed -E "$1" "${2:-$PLANTED}" | recount
}

# assert_same WHAT FILE EXPECTED-FILE
assert_same() {
	[ -s "$3" ] || fail "$3 is empty"
	diff "$2" "$3" || fail "$1 differs"
	echo "ok: $1 is the same"
}
