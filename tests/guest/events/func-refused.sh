# SPDX-License-Identifier: GPL-2.0
# A function that cannot be probed is refused with the reason, and changes nothing.
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/hist.sh

# refused NAMES REASON
refused() {
	assert_fails setting functions "$1"
	status last_error >error
	assert_grep "$2" error
	assert_eq functions "$(cat "$KSTALL/functions")" vfs_read
}

setting functions vfs_read,vfs_read
trigger func 'keys=name if comm == "dd"'
refused vfs_write,no_such_function 'no_such_function is unknown, inlined'
refused notify_die 'forbids probes on notify_die'
refused ktime_get_mono_fast_ns 'is notrace'
refused stack_trace_save 'tracing itself runs on it'
refused kst_features_get 'tracing itself runs on it'
refused 'vfs_read+4' 'is not a name'
refused , 'no name'

dd if=/dev/zero of=/dev/null count=10
assert_eq "calls since" "$(counted func hitcount 'name: vfs_read ')" 10
assert_eq "all events" "$(counted func hitcount .)" 10
