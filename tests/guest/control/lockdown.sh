# SPDX-License-Identifier: GPL-2.0
# Under lockdown, a loaded module works in full, and an unsigned one is refused with the fix.
# machine: lockdown
# needs: tool
# kernels: 6.* latest-* !clang-arm64

. /tests/lib/tool.sh

parameters=/sys/module/kstall/parameters
mount -t securityfs securityfs /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
assert_fails cat /sys/kernel/debug/kprobes/enabled
assert_grep 'not permitted' stderr

echo 'hist:keys=comm,reason:vals=us' >"$EVENTS/offcpu/trigger"
echo 7 >$parameters/min_us
assert_eq "min_us, through its link" "$(cat "$KSTALL/min_us")" 7
echo all >$parameters/collect
workload sleeper 10 20000
setting collect none
assert_near hist "$(hist_sum "$EVENTS/offcpu/hist" us 'comm: sleeper .*reason: sleep')" 200000 1
echo '!hist:keys=comm,reason:vals=us' >>"$EVENTS/offcpu/trigger"

find "$KSTALL" -type f ! -name session >tables
assert_ge tables "$(wc -l <tables)" 13
xargs cat <tables >/dev/null
assert_near threads "$(threads sleep comm sleeper)" 200000 1
assert_near offcpu "$(folded_sum "$KSTALL/offcpu" '^sleeper;.*\[sleep\] ')" 200000 1

kstall why -o run -- sh -c 'workload sleeper 10 30000; true' >screen
assert_grep '^  timer .*sleeper' screen
assert_near "why's sleep" "$(thread_us run sleeper sleep)" 300000 1

wait_until rmmod kstall
assert_refused 1 "cannot load the kstall module: .*sign it" kstall why -d 1
