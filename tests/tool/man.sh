#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The man page renders, and has the commands and options that the tool has.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

make -s -C "$HERE/../../tools" O="$PWD" "$PWD/kstall.1"
MANWIDTH=400 LC_ALL=C man --warnings=w --local-file kstall.1 >page 2>warnings
assert_eq "groff's warnings" "$(cat warnings)" ""

for command in $(kstall --help | sed -nE '/^Example:/q; s/^  ([a-z]+) .*/\1/p'); do
	kstall "$command" --help | sed -nE 's/^  ((-.,|   ) --[a-z-]+( [^ ]+)?) .*/\1/p' >forms
	echo "$command" >>commands
	sed 's/^ *//' forms >>options
done

sed -n '/^COMMANDS/,/^OPTIONS/p' page | awk '/^       [a-z]/ { print $1 }' >listed
assert_same "the list of commands" listed commands

sed -n '/^OPTIONS/,/^EXIT/p' page |
	sed -nE 's/^       ((-., )?--[a-z-]+( ([A-Z][][A-Z,]*|[a-z]+(\|[a-z]+)+))?)( .*)?$/\1/p' | sort -u >listed
sort -u -o options options
assert_same "the list of options" listed options
