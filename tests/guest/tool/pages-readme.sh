# SPDX-License-Identifier: GPL-2.0
# The README's commands for a test kernel run as they stand.
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/pages.sh

rmmod kstall
cp "/lib/modules/$(uname -r)/updates/kstall.ko" .
make_disk 2000
while dd if=/dev/nullb0 of=/dev/null bs=4096 count=20 iflag=direct 2>/dev/null; do
	sleep 1
done &
follow README.md
assert_grep 'comm: dd +, reason: io ' transcript
assert_grep '^  disk +[0-9.]+ m?s ' transcript
assert_grep nullb0 transcript
assert_grep '<svg' /tmp/run.svg
