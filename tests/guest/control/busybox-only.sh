# SPDX-License-Identifier: GPL-2.0
# A board with only busybox gets a histogram, tables and a whole snapshot.

assert_eq "files in /usr" "$(ls /usr)" ""
echo 'hist:keys=comm,reason:vals=us:sort=us.descending' >"$EVENTS/offcpu/trigger"
echo offcpu >"$KSTALL/collect"
/bin/sleep 2
echo none >"$KSTALL/collect"
cat "$KSTALL/snapshot" >run.kstall

assert_near hist "$(hist_sum "$EVENTS/offcpu/hist" us 'comm: sleep .*reason: sleep')" 2000000 1
assert_near threads "$(threads sleep comm sleep)" 2000000 1
assert_near offcpu "$(folded_sum "$KSTALL/offcpu" '^sleep;.*\[sleep\] ')" 2000000 1
assert_eq "the first line" "$(head -n 1 run.kstall)" "kstall-snapshot 1"
assert_eq "the last line" "$(tail -n 1 run.kstall)" "kstall-end $(($(grep -c . run.kstall) - 2))"
