# SPDX-License-Identifier: GPL-2.0
# A run that cannot start says why in one line, and keeps the old output.
# machine: icount
# needs: tool

. /tests/lib/tool.sh

echo precious >old
assert_refused 1 "no process has pid 99999" kstall record -o old -p 99999 -d 1
assert_refused 1 "absent" kstall record -o old --cgroup absent -d 1
assert_refused 1 "colours" kstall record -o old --collect colours -d 1
assert_refused 2 "collects nothing" kstall record -o old --collect none -d 1
assert_refused 1 "cannot run absent" kstall record -o old -- absent
assert_refused 1 "cannot write absent/run" kstall record -o absent/run -- touch ran
assert_refused 2 "add -o FILE" kstall record -d 1
assert_refused 2 "both -p and a command" kstall why -p 1 -- touch ran
assert_refused 2 "put -- before" kstall why touch ran
assert_refused 1 "needs root" as_nobody kstall why -d 1

setting collect threads
assert_refused 1 "window" kstall record -o old -- touch ran
assert_eq "the window opened by hand" "$(status window)" open
setting collect none

assert_eq "the old file" "$(cat old)" precious
[ ! -e ran ] || fail "the command of a refused run was started"
