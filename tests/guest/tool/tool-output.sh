# SPDX-License-Identifier: GPL-2.0
# A recording is private wherever it goes, and has standard output to itself.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/tool.sh

umask 022
for name in /proc/self/fd/1 -; do
	rm -f run
	kstall why -o $name -- workload sleeper 1 200000 >run 2>answer
	assert_eq "the mode after -o $name" "$(stat -c %a run)" 600
	assert_eq "the last line" "$(tail -n 1 run | cut -d ' ' -f 1)" kstall-end
	assert_grep '^  timer +20[01] ms' answer
	assert_refused 2 "share standard output" kstall why --json -o $name -- touch ran
done
[ ! -e ran ] || fail "the command of a refused run was started"

for packer in gz:gzip xz:xz zst:zstd; do
	kstall record -o "run.${packer%:*}" -- workload sleeper 1 200000 2>notes
	"/usr/bin/${packer#*:}" -dc "run.${packer%:*}" >run
	assert_le "the packed size" "$(wc -c <"run.${packer%:*}")" $(($(wc -c <run) / 3))
	kstall report run >answer
	assert_grep '^  timer +20[01] ms' answer
	kstall report "run.${packer%:*}" | cmp - answer
done
