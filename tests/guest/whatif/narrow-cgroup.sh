# SPDX-License-Identifier: GPL-2.0
# A recording names its threads' cgroups, by which it can be narrowed.
# needs: tool
# kernels: 6.* latest-* !debug-amd64

. /tests/lib/whatif.sh

make_cgroup 'one job/below'
make_cgroup 'one jobless'
setting collect all,timeline
in_cgroup 'one job/below' workload named inside 30000 >/dev/null
in_cgroup 'one jobless' workload named beside 30000 >/dev/null
setting collect none
cat "$KSTALL/snapshot" >run

for path in '/one job' '/sys/fs/cgroup/one job/below/'; do
	assert_eq "the threads of $path" \
		"$(kstall report run --cgroup "$path" --view threads --json | jq -c '[.threads[].comm]')" '["inside"]'
done
assert_near "their sleep, from the timeline" "$(kstall report run --cgroup '/one job' --between 0, \
	--view threads --json | jq '.threads[0].sleep_ns / 1000 | floor')" 30000 1
assert_refused 1 'none of its threads is left' kstall report run --cgroup /one
