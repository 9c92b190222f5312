#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every release reads version 1.  The module wrote this one while a shell ran ten naps of 30 ms,
# and then 40 reads from a disk that takes 5 ms.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

recording=$HERE/version-1.kstall
assert_eq naps "$(thread_us "$recording" sleeper sleep)" 305819
assert_eq reads "$(thread_us "$recording" dd io)" 208715

kstall report "$recording" >why
assert_grep '^  io +209 ms .* 40 waits, avg 5.22 ms$' why
assert_grep '100.0%  read\(\) > .* > submit_bio_wait' why

kstall flame "$recording" --folded >folded
assert_grep '^sleeper;.*;do_nanosleep;.*;\[sleep\] 305819$' folded
