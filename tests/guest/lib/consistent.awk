# SPDX-License-Identifier: GPL-2.0
# Check a snapshot for assert_consistent.  Takes window_us, and the buckets' names.

function complain(what)
{
	if (++complaints <= 10)
		print what
}

function check_thread(    i, ns, sum)
{
	for (i = 1; i <= buckets; i++) {
		ns = $at[bucket[i] "_ns"]
		if (ns !~ /^[0-9]+$/)
			complain("bad " bucket[i] ": " $0)
		sum += ns
		causeless[$at["row"] " " bucket[i]] += ns
		if (bucket[i] !~ /^cpu/ && ns > 0)
			unexplained[$at["row"] " " bucket[i]] += ns
	}
	if (sum != $at["total_ns"])
		complain("the buckets do not add up: " $0)
	if (sum > (window_us + 1) * 1000 * $at["threads"])
		complain("longer than the window of " window_us " us: " $0)
	rows++
}

BEGIN { buckets = split(names, bucket) }
/^kstall-end / { ended = 1; next }
/^\[[a-z_]+\]$/ { section = $0; seen[section] = 1; next }
/^# / { for (i = 2; i <= NF; i++) at[$i] = i - 1; next }
section == "[threads]" { check_thread() }
section == "[causes]" { causeless[$at["row"] " " $at["bucket"]] -= $at["total_ns"] }
section == "[stacks]" { stacks[$at["stack_id"]] = 1 }
section == "[user_stacks]" { user_stacks[$at["user_stack_id"]] = 1 }
section == "[waits]" { unexplained[$at["row"] " " $at["reason"]] -= $at["total_ns"] }
section ~ /^\[(waits|wakes|samples|holders|worst)\]$/ { used[$at["stack_id"]] = $0 }
section ~ /^\[(waits|wakes|samples)\]$/ { user_used[$at["user_stack_id"]] = $0 }
section == "[wakes]" {
	used[$at["waker_stack_id"]] = $0
	user_used[$at["waker_user_stack_id"]] = $0
}

END {
	for (id in used)
		if (!(id in stacks))
			complain("no such stack: " used[id])
	for (id in user_used)
		if (id + 0 > 1 && !(id in user_stacks))
			complain("no such user stack: " user_used[id])
	if ("[waits]" in seen)
		for (key in unexplained)
			if (unexplained[key])
				complain("the waits of row " key " are off by " unexplained[key] " ns")
	if ("[causes]" in seen)
		for (key in causeless)
			if (causeless[key])
				complain("the causes of row " key " are off by " causeless[key] " ns")
	if (!rows || !ended)
		complain("no threads, or no last line")
	if (!complaints)
		print "ok: " rows " rows are consistent"
	exit complaints > 0
}
