# SPDX-License-Identifier: GPL-2.0
# Four spinners in four cgroups on one CPU make a queue of three, and two of them one of one.
# needs: tool
# kernels: 6.12-* latest-*

# assert_queue LENGTH: in nearly all samples.
assert_queue() {
	kstall hist runqlen -d 0.1 --json >json
	assert_ge samples "$(jq .count json)" 95
	assert_ge "the percentage of samples with $1 waiting" \
		"$(jq "100 * (.buckets[] | select(.low == $1 and .high == $1).count) / .count | floor" json)" 80
}

echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
for name in a b c d; do
	make_cgroup $name
	in_cgroup $name workload spinner 100000 >/dev/null &
done
assert_queue 3

echo 1 | tee /sys/fs/cgroup/a/cgroup.kill >/sys/fs/cgroup/b/cgroup.kill
assert_queue 1
assert_eq "the setting afterwards" "$(cat "$KSTALL/sample_event")" default
