# SPDX-License-Identifier: GPL-2.0
# Generated code gets its names from the map, in any kind of memory and in a container that has gone.
# machine: icount
# needs: tool

. /tests/lib/user.sh

kinds="shared memfd"
if [ -e /proc/sys/vm/nr_hugepages ]; then
	echo 1 >/proc/sys/vm/nr_hugepages
	[ "$(cat /proc/sys/vm/nr_hugepages)" = 0 ] || kinds="$kinds huge"
fi
for comm in $kinds boxed node; do
	cp /programs/fp "$comm"
done
cp boxed /root

cat >script <<EOT
for kind in $kinds; do ./\$kind jit \$kind; done
unshare -mpf sh -c 'mount -t tmpfs none /tmp; exec /root/boxed jit 500000'
./node jit 500000 & wait; rm /tmp/perf-\$!.map
EOT
for unwinder in auto fp; do
	kstall record -o run --collect offcpu --unwind $unwinder -- sh script
	fold offcpu
	for comm in $kinds; do
		assert_nap "$comm" ".*;main;jit;compiled method;outer;inner(;nap)?"
	done
	assert_near "the sleep in the container" \
		"$(folded_sum folded '^boxed;.*;main;jit;compiled method;outer;.*sleep')" 500000 2
	assert_grep 'Names missing in \[jit:.*start node with --perf-basic-prof' caveats
done
rm /root/boxed
[ ! -e /proc/sys/vm/nr_hugepages ] || echo 0 >/proc/sys/vm/nr_hugepages
