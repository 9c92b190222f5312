# SPDX-License-Identifier: GPL-2.0
# top -b gives each row's shares of the interval, by thread, process and cgroup.
# needs: tool
# timeout: 150
# kernels: 6.12-* latest-* !debug-amd64

. /tests/lib/watch.sh

# share PATTERN COLUMN: in tenths of a percent, in the last frame.  The columns are 25 and 33.
share() {
	grep -E "$1" frames | tail -n 1 | cut -c$(($2 + 5))-$(($2 + 11)) | tr -d ' .%'
}

frames() {
	kstall top -b -n 2 "$@" >frames 2>notes
	cat frames
	assert_no_grep '.{101}' frames
}

assert_refused 2 'choose thread, process, cgroup' kstall top --by job
limit limited cpu max '20000 100000'
in_cgroup limited/below workload spinner 100000 >/dev/null &
start_workload futex_of mutex 0

frames
assert_eq frames "$(grep -c ' CAUSES$' frames)" 2
assert_eq "the first row" "$(grep -A1 CAUSES frames | tail -n 1 | awk '{ print $2, $6, $7 }')" \
	"waiter kkkkkkkkkkkkkkkk mutex"
assert_near "its stalled time" "$(share ' waiter ' 25)" 1000 1
assert_near "the spinner's stalled time" "$(share ' spinner ' 25)" 800 3
assert_near "its running time" "$(share ' spinner ' 33)" 200 10
assert_grep ' spinner .* L{12,13}\.{3} +quota (7[89]|8[01])\.' frames

frames --by cgroup
assert_near "the cgroup's stalled time" "$(share '^/limited/below ' 25)" 800 3
frames --by process -p "$PID"
assert_grep "^ *$PID holder +2 " frames
assert_no_grep spinner frames

# Threads that come and go inside an interval count too, and so do short interrupts.
echo 1 >"$CGROUPS/limited/cgroup.kill"
make_cgroup jobs
kstall top -b -i 100 --by cgroup --cgroup /jobs -- sh -c "
	echo \$\$ >$CGROUPS/jobs/cgroup.procs; for _ in 1 2 3; do workload scene - stop 200 command; done >truth" >frames
cat frames
assert_grep 'stalled for 6[0-2][0-9] ms' frames
