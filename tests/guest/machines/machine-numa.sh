# SPDX-License-Identifier: GPL-2.0
# On 64 CPUs in two nodes, each CPU's time adds up, and its ring lies on its own node.
# machine: numa
# kernels: 6.12-arm64
# needs: slow
# timeout: 1800

# pages_on NODE: in kstall's allocations of the size of a ring, with its head and a guard page.
pages_on() {
	awk -v node="N$1=" -v least="$(($(cat "$KSTALL/timeline_kb") * 1024))" '
		/kstall/ && $2 > least + 4096 && $2 < least + 16384 {
			for (i = 3; i <= NF; i++)
				if (index($i, node) == 1)
					sum += substr($i, 4)
		}
		END { print sum + 0 }' /proc/vmallocinfo
}

assert_eq CPUs "$(nproc)" 64
setting sample_hz 20
setting collect all,timeline
for cpu in 0 31 32 63; do
	taskset -c $cpu workload sleeper 5 20000 >"truth$cpu" &
done
wait
assert_le memory_kb "$(status memory_kb)" $((32 * 1024 + 64 * 1024))
for node in 0 1; do
	assert_near "the rings' pages on node $node" "$(pages_on $node)" \
		$((32 * $(cat "$KSTALL/timeline_kb") / 4)) 1
done
setting collect none
assert_near sleep "$(threads sleep comm sleeper)" 400000 5
assert_consistent
