# SPDX-License-Identifier: GPL-2.0
# Four spinners in four cgroups on one CPU make a queue of three, and two of them one of one.
# needs: tool
# kernels: 6.12-* latest-*

# only_spinners COUNT: they have started, and nothing else is runnable but this reader.
only_spinners() {
	[ "$(pidof spinner | wc -w)" = "$1" ] && grep -q " $(($1 + 1))/" /proc/loadavg
}

# assert_queue LENGTH: in nearly all samples.  Another task joins the queue for about 20.
assert_queue() {
	wait_until only_spinners $(($1 + 1))
	kstall hist runqlen -d 0.4 --json >json
	jq -Mc .buckets json
	assert_ge samples "$(jq .count json)" 380
	assert_ge "the percentage of samples with $1 waiting" \
		"$(jq "100 * (.buckets[] | select(.low == $1 and .high == $1).count) / .count | floor" json)" 80
}

echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
for name in a b c d; do
	make_cgroup $name
	# Any other task then leaves the queue soon.
	echo 1 >/sys/fs/cgroup/$name/cpu.weight
	in_cgroup $name workload spinner 100000 >/dev/null &
done
assert_queue 3

echo 1 | tee /sys/fs/cgroup/a/cgroup.kill >/sys/fs/cgroup/b/cgroup.kill
assert_queue 1
assert_eq "the setting afterwards" "$(cat "$KSTALL/sample_event")" default
