# SPDX-License-Identifier: GPL-2.0
# Nearly all stacks are whole: from a process's start to its exit, and in Debian's sort and xz.
# machine: icount
# needs: tool
# kernels: 6.12-amd64 latest-amd64 !debug-amd64 !rt-amd64

. /tests/lib/user.sh

cp /programs/pie brief
cp /usr/bin/bash /usr/bin/sort /usr/bin/xz .
# shellcheck disable=SC2016 # it is bash's
./bash -c './brief plain 1; ./sort /dev/null; ./xz </dev/null >/dev/null'
# shellcheck disable=SC2016
kstall record -o run -- ./bash -c 'for i in {1..300}; do ./brief plain 1; done'
fold oncpu
assert_whole '(bash|brief)' 97

seq 30000 >lines
kstall record -o run -- ./bash -c './sort -R lines | ./xz >/dev/null'
fold wall
assert_whole '(sort|xz)' 98
