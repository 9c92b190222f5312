# SPDX-License-Identifier: GPL-2.0
# scale names what grows with n, and gives its cost per unit of work.
# machine: icount
# needs: tool
# kernels: 6.12-amd64 6.1-arm64 latest-amd64

. /tests/lib/tool.sh

thousandths() {
	jq "$1 * 1000 | round" scale.json
}

# n threads hold a lock for 500 ms and some timer slack each, so the average one waits (n - 1) * 250 ms.
plant mutex 1 >/dev/null
echo 0 >"$PLANTS/total_wait_us"
set -- workload writers "$PLANTS/plant" "mutex 500" '{n}'
kstall scale -n 1,2,4,8 -r 1 --json -- "$@" >scale.json
assert_near sigma "$(thousandths .sigma)" 1000 10
assert_near lambda "$(thousandths .lambda)" 2000 10
assert_eq "what grows" "$(jq -r '.why.buckets[] | select(.grows).name' scale.json)" lock
assert_between "its growth" "$(thousandths '.why.buckets[0].growth_ns / 1e9')" 1750 1900
assert_near "its costs, times the work" "$(jq '.why.buckets[0].ns_per_work |
	(.[0] + 2 * .[1] + 4 * .[2] + 8 * .[3]) / 1000 | round' scale.json)" \
	$(($(cat "$PLANTS/total_wait_us") / 2)) 1 # a timed round, and one for the ledger
kstall scale -n 1,2,4,8 -r 1 -- "$@" >text
assert_grep '^  lock +\+1\.[78]. s  plant(ed)?_mutex' text
assert_grep '^  stack +\+1\.[78]. s  write\(\) > .*plant_mutex.* \[lock\]$' text

kstall scale -n 1,2,4,8 -r 1 --job multiplied -- workload nappers '{n}' 500000 >text
assert_grep '^  sleep( +5[01]. ms){4}$' text
assert_grep "^No bucket's cost per unit of work grows" text

# There is one CPU, so more threads only wait for it.
kstall scale -n 1,2,3,4 -r 1 --json --metric 'per_s: (\d+)' -- \
	workload shared_counter '{n}' 15000000 >scale.json 2>output
assert_grep '^increments: 60000000$' output
assert_near "sigma on one CPU" "$(thousandths .sigma)" 1000 5
assert_eq "what grows on one CPU" "$(jq -r '.why.buckets[0].name' scale.json)" preempted
