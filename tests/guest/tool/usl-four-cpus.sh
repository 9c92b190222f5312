# SPDX-License-Identifier: GPL-2.0
# On four CPUs, threads that queue for one kernel lock have a high sigma, and sleepers have none.
# machine: smp
# needs: tool
# kernels: 6.12-amd64 6.1-arm64

percent() {
	jq "$1 * 100 | round" scale.json
}

modprobe kstall_test
kstall scale -n 1,2,3,4 -r 2 --json -- workload writers "$PLANTS/plant" "mutex 700" '{n}' >scale.json
assert_between "sigma with a lock" "$(percent .sigma)" 50 120
assert_eq "the bucket" "$(jq -r '.why.buckets[0].name' scale.json)" lock
jq -r '.why.locks[0].name' scale.json >lock
assert_grep '^plant(ed)?_mutex' lock

kstall scale -n 1,2,4,8 -r 2 --json --metric 'naps_per_s: (.*)' -- \
	workload nappers '{n}' 1500000 >scale.json
assert_le "sigma of sleepers" "$(percent .sigma)" 5
