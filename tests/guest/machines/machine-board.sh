# SPDX-License-Identifier: GPL-2.0
# With 128 MiB the defaults shrink, and everything still runs.
# machine: board
# kernels: 6.12-arm64 nmi-arm64 !clang-arm64

assert_eq max_threads "$(cat "$KSTALL/max_threads")" 3072
record all,timeline true
assert_le memory_kb "$(status memory_kb)" $((12 * 1024))
echo 1 >"$EVENTS/enable"
record all,timeline workload sleeper 10 20000
assert_le "with every event" "$(status memory_kb)" $((13 * 1024))
assert_near sleep "$(threads sleep comm sleeper)" 200000 2
assert_grep '^\[timeline\]' "$KSTALL/snapshot"
echo 0 >"$EVENTS/enable"

reload max_threads=12288
assert_eq "a size that was given" "$(cat "$KSTALL/max_threads")" 12288
