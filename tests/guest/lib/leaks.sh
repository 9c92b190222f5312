# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Fails, and prints them, if kmemleak finds leaks.  Only debug-amd64 has it.

KMEMLEAK=/sys/kernel/debug/kmemleak

[ -e $KMEMLEAK ] || exit 0
# Lockdown forbids the search.
[ "$MACHINE" != lockdown ] || exit 0
# It reports what is five seconds old, and has not changed between two scans.
sleep 6
echo scan >$KMEMLEAK || exit
echo scan >$KMEMLEAK
# Linux 6.12 itself loses a throttled disk's state when the disk goes.
awk '/^unreferenced/ { n++ } /blk_throtl_init/ { n-- } END { exit !n }' $KMEMLEAK || exit 0

echo "FAIL: memory has leaked since the last search"
head -n 200 $KMEMLEAK
echo clear >$KMEMLEAK
exit 1
