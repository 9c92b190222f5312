# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's half of board.sh.

set -eu
. /tests/lib/tool.sh

# Whatever else this checkout has built stays out of it.
[ ! -d /sys/module/kstall ] || rmmod kstall
rm -f /lib/modules/*/updates/kstall.ko
cp /root/board/kstall /bin/kstall
assert_eq "files in /usr" "$(ls /usr)" ""

assert_refused 1 "neither loaded nor installed.*insmod" kstall why -d 1
assert_eq "doctor's status" "$(exit_status kstall doctor)" 1
assert_grep '^failed +module .*neither loaded' stdout
assert_refused 1 "static build has no cminpack" kstall scale -n 1,2,4,8 -- sleep '{n}'

cp /root/board/kstall.ko /bin
chown 1000 /bin/kstall.ko
assert_eq "why's status with another user's module" "$(exit_status kstall why -d 1)" 1
assert_grep 'another user can write it' stderr
chown 0 /bin/kstall.ko
kstall why -- workload sleeper 10 30000 >screen 2>notes
assert_grep 'loaded the kstall module' notes
kstall doctor
cat screen
assert_grep '^  timer +30. ms +sleeper' screen

kstall watch --over 100ms -- workload scene mutex,pipe_write stop 200 command >screen
assert_grep 'victim waited 20. ms for a mutex' screen

# The frames from main on are the work of libdw and libelf.
kstall record -o run --unwind dwarf -- workload sleeper 10 30000
gzip run
kstall flame run.gz --folded >folded
assert_near sleep "$(folded_sum folded '^sleeper;.*;main;.*;do_nanosleep;.*\[sleep\] ')" 300000 1

kstall hist offcpu --where 'reason == "sleep"' --json -- workload sleeper 10 30000 >json
assert_grep '"count": ?10\b' json
