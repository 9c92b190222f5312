# SPDX-License-Identifier: GPL-2.0
# The guide's commands run, and lead to the causes that it names.
# machine: tight
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/pages.sh
set -o pipefail

follow guide.md "My service has latency spikes"
assert_grep 'victim waited 20. ms for a mutex. writer held it' transcript
assert_grep ' 200 ms  logger .*: stopped' transcript

/usr/bin/make --version
follow guide.md "My build is slow"
assert_grep '^make waited for sleep, which spent 2.00 s' transcript
assert_grep '^ *1\.[0-9]+ s .*comm=sleep,cause=timer' transcript

follow guide.md "My board has only busybox"
assert_grep '^# This is a deadlock' transcript
assert_near "the joined stack" "$(folded_sum transcript '^[a-z].*;do_nanosleep;')" 200000 1
kstall report board.kstall | grep -i deadlock

follow guide.md "The whole machine crawls"
assert_grep '^  overhead: reclaim [3-9][0-9]' transcript
# On PREEMPT_RT the threads may instead queue for one of reclaim's locks, which sleep there.
if ! is_realtime || ! grep '^Memory is short: reclaim took' transcript; then
	assert_grep '^[0-9]+ threads named storm .*reclaim' transcript
	assert_grep 'page fault > memory reclaim' transcript
fi
assert_grep '^Next, add memory' transcript
assert_grep '<svg' storm.svg

follow guide.md "My disk is slow"
assert_grep '^dd spent .* waiting for the disk nullb0' transcript
assert_grep 'disk: nullb0 .*hitcount: +50 ' transcript
assert_grep '<svg' disk.svg

follow guide.md "It doesn't scale"
assert_grep '^  lock +\+7.. ms  plant(ed)?_mutex' transcript
assert_grep '^contender .* waited .* for the kernel lock planted_mutex' transcript
assert_grep '^waiting for the disk nullb0\.|held it, waiting for the disk nullb0' transcript
assert_grep '<svg' lock.svg

follow guide.md "My profile blames an unlock function"
assert_grep '^Warning: .* of the profile ran with interrupts masked' transcript
assert_grep 'burn_locked' transcript
assert_grep 'irqs-off' masked.svg
