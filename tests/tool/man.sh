#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The man page renders, and has the commands and options that the tool has.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

MANWIDTH=400 LC_ALL=C man --warnings=w --local-file "$HERE/../../tools/kstall.1" >page 2>warnings
assert_eq "groff's warnings" "$(cat warnings)" ""

# "COMMAND --OPTION..." in the one, and "-o, --option VALUE" in the other.
for command in $(kstall --help | sed -nE '/^Example:/q; s/^  ([a-z]+) .*/\1/p'); do
	kstall "$command" --help | sed -nE 's/^  ((-.,|   ) --[a-z-]+( [^ ]+)?) .*/\1/p' >forms
	echo "$command $(grep -oE -- '--[a-z-]+' forms | grep -vx -- --help | xargs)" >>commands
	sed 's/^ *//' forms >>options
done

sed -n '/^COMMANDS/,/^OPTIONS/p' page | tr -d ,. |
	awk '/^       [a-z]/ { command = $1 } $1 == "Takes" { $1 = command; print }' >listed
assert_same "the list of commands" listed commands

sed -n '/^OPTIONS/,/^EXIT/p' page |
	sed -nE 's/^       ((-., )?--[a-z-]+( ([A-Z][][A-Z,]*|[a-z]+\|[a-z]+))?)( .*)?$/\1/p' | sort >listed
sort -u -o options options
assert_same "the list of options" listed options
