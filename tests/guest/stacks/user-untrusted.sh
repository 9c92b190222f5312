# SPDX-License-Identifier: GPL-2.0
# An ordinary user's programs get their names, and what they plant for root does no harm.
# machine: icount
# needs: tool
# kernels: *-amd64

. /tests/lib/user.sh

for name in own forged piped; do
	cp /programs/fp $name
done
cp /programs/stripped /programs/stripped.debug .
mkdir trap
cp /programs/stripped trap/linked
mkfifo trap/stripped.debug
chown -R 1000 .
chmod 1777 .

cat >script <<'EOT'
user='/usr/bin/setpriv --reuid 1000'
$user ./own jit
$user ./forged jit & wait; chown 1001 /tmp/perf-$!.map
$user ./piped jit & wait; rm /tmp/perf-$!.map; mkfifo /tmp/perf-$!.map
$user ./stripped plain
$user trap/linked plain
EOT
(umask 0 && kstall record -o run -- sh script 2>notes)
assert_eq "the recording's mode" "$(stat -c %a run)" 600
assert_grep "map is not the process's own file" notes

fold offcpu
assert_nap own "$ROOT;main;jit;compiled method;outer;inner;nap"
for comm in forged piped; do
	assert_nap $comm "$ROOT;main;jit;\[jit:[^;]+;outer;inner;nap"
done
assert_nap stripped "$ROOT;main;outer;inner;nap"
assert_nap linked '.*(;linked\+0x[0-9a-f]+){4}'
