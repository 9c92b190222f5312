# SPDX-License-Identifier: GPL-2.0
# A long stall stops the timeline, and "frozen" and "path" give it with its root cause.

. /tests/lib/causes.sh

assert_eq "rows without a timeline" "$(total frozen us)$(total path us)" 00
assert_fails setting freeze 1
assert_fails setting freeze_causes mutx
setting freeze_causes 'Mutex; ' 2>/dev/null && fail "a semicolon passed"

echo 1 >"$EVENTS/freeze/enable"
setting freeze_us 150000
setting freeze_causes 'MUTEX, disk'
assert_eq freeze_causes "$(cat "$KSTALL/freeze_causes")" mutex,disk
setting collect timeline,causes,offcpu
cat "$KSTALL/frozen" "$KSTALL/path" >answer &
reader=$!
workload scene mutex,pipe_write stop 100 command >truth
workload sleeper 1 400000 >truth
assert_eq "freeze, after a short stall and a long sleep" "$(cat "$KSTALL/freeze")" 0
assert_eq "what the reader has" "$(cat answer)" ""

workload scene mutex,pipe_write stop 200 command >truth
wait $reader
cat answer
assert_le "its lines" "$(wc -l <answer)" 8
assert_eq freeze "$(cat "$KSTALL/freeze")" 1
assert_eq "the stall" "$(cells frozen comm cause mutex reason futex)" victim
assert_near "its time" "$(total frozen us)" "$(truth planted_us)" 2
assert_between "the steps" $(($(total path us) - $(total frozen us))) -3 3
assert_near "the root" "$(total path us comm culprit cause stopped)" "$(truth planted_us)" 1
assert_grep 'culprit .*;get_signal;' answer
assert_grep '^# The first step kept middle1 .* pipe_write' answer
assert_grep '^# which kept victim .* mutex' answer
assert_eq events "$(grep -c "freeze: comm=victim .* us=$(total frozen us) .* cause=mutex" "$TRACING/trace")" 1

# The rings stand still, and the sums go on.
workload named later 20000 >/dev/null
workload pipes 30000 >/dev/null
assert_near "the sums" "$(threads sleep comm later)" 20000 2
cat "$KSTALL/snapshot" >run
assert_eq "names of later threads" "$(sed -n '/^\[names\]/,$p' run | grep -c ' later$' || true)" 0
assert_near "the root, later" "$(total path us comm culprit cause stopped)" "$(truth planted_us)" 1

# Only selected threads count.
setting freeze 0
setting freeze_causes ''
setting pids 1
workload scene - stop 200 command >truth
assert_eq "freeze, after a stranger's stall" "$(cat "$KSTALL/freeze")" 0
setting pids ''
workload scene - starve 200 command >truth
assert_eq "who had the CPU" "$(cells path by_comm cause queue | head -n 1)" hog

setting freeze 0
setting freeze 1
assert_eq "a freeze by hand" "$(cells frozen comm us 0)" '[none]'
assert_eq events "$(grep -c ' freeze: ' "$TRACING/trace")" 3
