# SPDX-License-Identifier: GPL-2.0
# The guide's commands run, and lead to the causes that it names.
# machine: tight
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/pages.sh
set -o pipefail

follow guide.md "A swap storm"
assert_grep '^[0-9]+ threads named storm .*reclaim' transcript
assert_grep 'page fault > memory reclaim' transcript
assert_grep '<svg' storm.svg

follow guide.md "A slow disk"
assert_grep '^dd spent .* waiting for the disk nullb0' transcript
assert_grep 'disk: nullb0 .*hitcount: +50 ' transcript
assert_grep '<svg' disk.svg

follow guide.md "A stalled lock holder"
assert_grep '^contender .* waited .* for the kernel lock planted_mutex' transcript
assert_grep '^waiting for the disk nullb0\.|held it, waiting for the disk nullb0' transcript
assert_grep '<svg' lock.svg

follow guide.md "Masked interrupts"
assert_grep '^Warning: .* of the profile ran with interrupts masked' transcript
assert_grep 'burn_locked' transcript
assert_grep 'irqs-off' masked.svg
