# SPDX-License-Identifier: GPL-2.0
# musl's locks, glibc's in a pid namespace, a mutex's symbol, and Python's GIL.
# needs: tool
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/causes.sh

for kind in mutex timed checked robust pi read write write-read; do
	assert_waited mutex holder /programs/musl futex_of $kind 50
done
for kind in condition semaphore barrier; do
	assert_waited condition - /programs/musl futex_of $kind 50
done
assert_waited child - /programs/musl joiner 50

# The holder is process 1 there.
/usr/bin/unshare --pid --fork workload futex_of mutex 1000 >truth &
usleep 300000
record causes usleep 30000
assert_near "the owner in a pid namespace" "$(owner_us waiter holder)" "$(status window_us)" 1
assert_eq "its pid" "$(cells owners owner_pid comm waiter)" "$(cells owners tgid comm waiter)"
wait

kstall why -o run -- workload futex_of mutex 315 >screen
cat screen
assert_grep '^waiter waited 31[45] ms for the mutex planted_mutex\. holder held it' screen
kstall why -- workload futex_of condition 315 >screen
assert_no_grep 'for (a|the) mutex|^  mutex .* ms ' screen

cat >gil.py <<'END'
import ctypes, threading, time
def hold():
    ctypes.CDLL(None).prctl(15, b"holder")
    time.sleep(0.001)
    for _ in range(3):
        ctypes.PyDLL(None).usleep(100000)
thread = threading.Thread(target=hold)
thread.start()
while thread.is_alive():
    pass
END
python3 gil.py >/dev/null # so that nothing is still to be read from the host
kstall why --json -- python3 gil.py >why.json
jq -r '.chains[].hops[].text' why.json
assert_between "the wait for the GIL" \
	"$(jq '[.causes[] | select(.cause == "mutex").owners[] | select(.comm == "holder").total_ns] | add / 1000 | floor' why.json)" \
	290000 310000
assert_eq "the first culprit" "$(jq -r '.chains[0].hops[0].culprit.comm' why.json)" holder
