# SPDX-License-Identifier: GPL-2.0
# A bad value fails the write, changes nothing, and leaves its cause in status.

# refuse SETTING VALUE WORD-IN-THE-CAUSE
refuse() {
	before=$(cat "$KSTALL/$1")
	assert_fails setting "$1" "$2"
	assert_eq "$1" "$(cat "$KSTALL/$1")" "$before"
	status last_error >cause
	assert_grep "$3" cause
}

make_cgroup app
setting cgroup /app
refuse cgroup /nowhere nowhere
setting cgroup ""
setting pids $$
refuse pids 1,31999 31999
refuse pids one one
refuse pids -1 pid
setting min_us 7
refuse min_us soon min_us
refuse min_us -1 min_us
for size in max_threads max_stacks; do
	refuse $size 15 $size
	refuse $size 4000000000 $size
	refuse $size many $size
done

setting collect threads
workload sleeper 1 20000
refuse collect offcpu,bogus bogus
assert_eq window "$(status window)" open
assert_near "what the window had" "$(threads sleep comm sleeper)" 20000 1
