# SPDX-License-Identifier: GPL-2.0
# A frozen path outlasts the CPU that recorded it, and the rings start again after that.
# machine: smp

. /tests/lib/causes.sh

online=/sys/devices/system/cpu/cpu1/online
trap 'echo 1 >$online' EXIT
setting freeze_causes mutex
setting freeze_us 300000
setting collect timeline,offcpu
taskset 2 workload scene mutex,pipe_write stop 400 command >truth
cat "$KSTALL/frozen" "$KSTALL/path" >before
assert_grep ' stopped .* culprit ' before
echo 0 >$online
assert_eq "the answer without that CPU" "$(cat "$KSTALL/frozen" "$KSTALL/path")" "$(cat before)"
setting freeze 0
echo 1 >$online
taskset 2 workload scene mutex sleep 400 command >truth
assert_eq "the next root" "$(cells frozen comm) $(cells path comm cause timer | head -n 1)" "victim culprit"
