# SPDX-License-Identifier: GPL-2.0
# The guide's recipe for cyclictest leads to the section that it names.
# needs: tool
# kernels: rt-amd64

. /tests/lib/pages.sh

# The clock leaps while the guest waits for the host, so the programs are read first.
cyclictest -q -m -l 1 >/dev/null
kstall watch --over 1s -d 0.1 >/dev/null

follow guide.md "cyclictest spikes"
assert_grep 'cyclictest spent .* ms held up by writer, which had interrupts off in burn_locked' transcript
assert_grep 'Max: +[23][0-9]{3}$' transcript
