#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Help, the version, and wrong usage.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

assert_eq version "$(kstall --version)" \
	"kstall $(sed -n 's/^#define KST_VERSION "\(.*\)"/\1/p' "$HERE/../../include/kstall/snapshot.h")"

kstall --help >overview
for command in why record report flame diff annotate hist stat scale doctor; do
	assert_grep "^  $command " overview
	kstall "$command" --help | sed -n '/^Example/,$p' >example
	assert_grep "^  kstall $command" example
done
assert_eq "the status without a command" "$(exit_status kstall)" 2

assert_refused 2 "unknown command 'wy'" kstall wy
assert_refused 2 "no option --folded" kstall report "$PLANTED" --folded
assert_refused 2 "--view needs a value" kstall report "$PLANTED" --view
assert_refused 2 "unknown view 'x'" kstall report "$PLANTED" --view x
assert_refused 2 "needs a recording" kstall report
assert_refused 2 "unexpected 'more'" kstall report "$PLANTED" more
assert_refused 2 "unknown kind 'x'" kstall flame "$PLANTED" --kind x
assert_refused 2 "unknown reason 'nap'" kstall flame "$PLANTED" --hide sleep,nap

# With --help, a value that is wrongly accepted starts no run on this machine.
for seconds in 0 -1 1s nan inf ''; do
	assert_refused 2 "bad --duration" kstall why -d "$seconds" --help
done
for pids in 0 -5 1x 4294967297 ',' ''; do
	assert_refused 2 "bad --pid" kstall why -p "$pids" --help
done
assert_refused 2 "bad --cgroup" kstall why --cgroup '' --help
