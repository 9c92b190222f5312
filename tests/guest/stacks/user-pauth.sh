# SPDX-License-Identifier: GPL-2.0
# On a CPU that signs return addresses, frame pointers and DWARF both reach a program's start.
# machine: pauth
# needs: tool
# kernels: 6.12-arm64

. /tests/lib/user.sh

assert_grep ' paca ' /proc/cpuinfo
for mode in signal woken spin; do
	cp /programs/pac $mode
done
for unwinder in fp dwarf; do
	kstall record -o run --unwind $unwinder -- \
		sh -c '/programs/pac plain; ./signal signal; ./woken woken; ./spin spin'
	fold offcpu
	assert_nap pac "$ROOT;main;outer;inner;nap"
	assert_nap signal "$ROOT;main;signalled;([^;]+;){1,4}handler;outer;inner;nap"
	fold offwake
	assert_near "the wait with both sides' callers" "$(folded_sum folded \
		"^woken;$ROOT;main;woken;.*;--;.*;wake_up;[^;[]+;[^;[]+;woken ")" 50000 5
	fold oncpu
	assert_ge "the share of samples in burn" \
		$((100 * $(folded_sum folded "^spin;$ROOT;main;(spin;)?burn[ ;]") / $(folded_sum folded '^spin;'))) 80
done
