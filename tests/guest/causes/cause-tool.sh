# SPDX-License-Identifier: GPL-2.0
# why, report, flame and hist show the causes.
# needs: tool
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/causes.sh
. /tests/lib/hist.sh

limit limited cpu max '10000 100000'
workload spinners 1 20000 >/dev/null &
kstall why -o run -- sh -c "echo \$\$ >$CGROUPS/limited/below/cgroup.procs; exec workload spinner 55" >screen
kill $!
cat screen
assert_grep '^spinner spent .* throttled by cpu.max of /limited\.$' screen
kstall report run --view causes >table
assert_grep '^stalled .* preempted +quota +/limited +spinner$' table
kstall flame run -o run.svg
assert_grep '\[quota:/limited\]' run.svg
kstall flame run --folded >folded
assert_no_grep quota folded

kstall why -- workload peer pipe_write 200 >screen
cat screen
assert_grep '^waiter waited (199|200) ms on a full pipe\. Its reader, peer,' screen

make_disk 5000
kstall why --json -- workload rings uring /dev/nullb0 20 >json
assert_eq "the threads that wait for I/O" "$(json '.stalled.buckets[] | select(.bucket == "io") | [.threads[].comm]')" '["rings"]'
assert_eq "the idle ring" "$(json '.causes[] | select(.cause == "poll") | [.class, .threads[].comm]')" '["idle","quiet"]'

hist offcpu --by cause,object -- workload reader /dev/nullb0 20
assert_eq "waits for the disk" "$(json '.groups[] | select(.key | test("^disk.*nullb0$")).count')" 20
modprobe kstall_test
hist irq -- workload writer "$PLANTS/plant" 'timed-softirq 40'
assert_eq tasklets "$(json '.groups[] | select(.key | test("^softirq.*TASKLET$")).count')" 40
assert_nothing_left
