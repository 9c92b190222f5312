# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Fails, and prints them, if kmemleak finds leaks.  Only debug-amd64 has it.

KMEMLEAK=/sys/kernel/debug/kmemleak

[ -e $KMEMLEAK ] || exit 0
# It reports what is five seconds old, and has not changed between two scans.
sleep 6
echo scan >$KMEMLEAK || exit
echo scan >$KMEMLEAK
grep -q . $KMEMLEAK || exit 0

echo "FAIL: memory has leaked since the last search"
head -n 200 $KMEMLEAK
echo clear >$KMEMLEAK
exit 1
