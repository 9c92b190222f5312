# SPDX-License-Identifier: GPL-2.0
# Thousands of threads can sleep inside a function; past max_threads, the missed returns are counted.
# kernels: 6.1-amd64 6.12-* !clang-arm64

. /tests/lib/hist.sh

reload functions=vfs_read
trigger func 'keys=comm if us > 400000'
workload listeners 3000 500
assert_eq returns "$(counted func hitcount listener)" 3000
assert_eq lost_returns "$(status lost_returns)" 0

setting max_threads 100
trigger func 'keys=comm if us > 400000'
workload listeners 130 500
assert_eq "returns with room for 100" "$(counted func hitcount listener)" 100
assert_eq lost_returns "$(status lost_returns)" 30
