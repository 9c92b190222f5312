# SPDX-License-Identifier: GPL-2.0
# Load and unload under load, with everything on.
# machine: icount2
# kernels: debug-amd64 nmi-arm64

. /tests/lib/stress.sh

cycles=$(amount 8 1000)
make_disk 100
rmmod kstall
start_pests 1 forks switches disk locks

for _ in $(seq "$cycles"); do
	load_module collect=all functions=vfs_read
	echo 1 >"$EVENTS/enable"
	usleep 3000
	echo 0 >"$EVENTS/enable"
	setting collect none
	cat "$KSTALL/snapshot" >snapshot
	grep -q '^\[samples\]' snapshot || fail "a window took no samples"
	wait_until rmmod kstall 2>/dev/null
	echo >>cycles
done

stop_pests
assert_eq cycles "$(wc -l <cycles)" "$cycles"
load_module
assert_still_right
