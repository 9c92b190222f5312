# SPDX-License-Identifier: GPL-2.0
# Without --metric, scale tells a job that is divided among n workers from one that each repeats.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/tool.sh

# fit COMMAND...: prints the kind of job, and sigma in tenths.
fit() {
	kstall scale -n 1,2,4,8 -r 2 --json --no-ledger "$@" >scale.json 2>stderr || cat stderr >&2
	jq -r '"\(.job) \(.sigma * 10 | round)"' scale.json
}

# pool JOBS WORKERS WORKLOAD...
cat >pool <<'EOT'
jobs=$1 workers=$2
shift 2
for worker in $(seq $workers); do
	for job in $(seq $((jobs / workers))); do workload "$@" >/dev/null; done &
done
wait
EOT

# There is one CPU, so neither busy job gains from more workers.
assert_eq "a busy, divided job" "$(fit -- sh pool 8 '{n}' counted 10000000 0)" "divided 10"
assert_eq "a busy, multiplied job" "$(fit -- sh pool '{n}' '{n}' counted 60000000 0)" \
	"multiplied 10"
assert_eq "a sleepy, divided job" "$(fit -- sh pool 8 '{n}' sleeper 1 1000000)" "divided 0"
assert_near "its jobs in 1,000 s" "$(jq '.lambda * 1000 | round' scale.json)" 125 2
assert_eq "a sleepy, multiplied job" "$(fit -- sh pool '{n}' '{n}' sleeper 200 10000)" "multiplied 0"

# This takes as long at every size, as a job that scales perfectly would.
set -- sh -c 'sleep 1' '{n}'
assert_eq "the status where it can't tell" "$(exit_status kstall scale --no-ledger -n 1,2,4,8 -- "$@")" 1
assert_grep 'cannot tell .*; add --job' stderr
assert_eq "a job of a stated kind" "$(fit --job divided -- "$@")" "divided 10"
