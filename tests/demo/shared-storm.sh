# SPDX-License-Identifier: GPL-2.0
# A process fills more memory than is free and forks 64 readers, under the sampler.
set -eu

name=/out/shared-storm-$(expected_sampler)

echo n >/sys/kernel/mm/lru_gen/enabled
kstall record -o "$name.kstall" -- workload sharers 150 64 300 >/dev/null
kstall report "$name.kstall" --view functions >"$name.txt"
kstall flame "$name.kstall" --kind oncpu -o "$name.svg" \
	--title "The shared storm, sampled by $(expected_sampler)"

other=/out/shared-storm-irq.kstall
[ "$name.kstall" = $other ] ||
	kstall diff $other "$name.kstall" -o /out/shared-storm-diff.svg >/out/shared-storm-diff.txt
