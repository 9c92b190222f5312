# SPDX-License-Identifier: GPL-2.0
# The tool names both releases when the module is of another, and the fix that it gives works.
# needs: tool
# kernels: 6.*-amd64 latest-amd64

. /tests/lib/tool.sh

ours=$(status version)
other=$(echo "$ours" | tr 0-9 1-90)
# Busybox's sed takes minutes over a module.
/usr/bin/sed "s/$(echo "$ours" | sed 's/\./[.]/g')/$other/g" \
	"/lib/modules/$(uname -r)/updates/kstall.ko" >other.ko
rmmod kstall
insmod other.ko
assert_eq "the module's release" "$(status version)" "$other"

explanation="module is release $other, but this tool is $ours; .*rmmod kstall"
assert_refused 1 "$explanation" kstall why -- touch ran
assert_refused 1 "$explanation" kstall hist runq -- touch ran
[ ! -e ran ] || fail "the command of a refused run was started"

assert_eq "stat's status" "$(exit_status kstall stat --ledger -- true)" 0
assert_grep "no ledger: .*$explanation" stderr
assert_eq "doctor's status" "$(exit_status kstall doctor)" 1
assert_grep "^failed +version +$other; the tool is $ours" stdout

rmmod kstall
kstall why -- true
assert_eq "the module's release" "$(status version)" "$ours"
