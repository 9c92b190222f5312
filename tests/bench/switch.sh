# SPDX-License-Identifier: GPL-2.0
# Two processes bounce a byte over pipes.
. /root/lib/compare.sh

run_pipes() {
	workload pipes 5000
}

compare pipes switches "
threads    runqlat        threads
causes     offcputime     causes
runq_hist  runqlat        runq event, us.log2 hist
runq_hist  synthetic      runq event, us.log2 hist
offcpu_hist runqlat       offcpu event, us.log2 hist
offcpu     offcputime     offcpu
user       offcputime     offcpu,user
user       bt_kprobe      offcpu,user
user       bt_tracepoint  offcpu,user
user       perf_record    offcpu,user
culprits   offcputime     offcpu,user,offwake,locks
everything offcputime     all,timeline
idle       offcputime     loaded, nothing in use
"

cost pipes bare
bare=$COST
cost pipes ftrace
peer=$((COST - bare))
cost pipes threads
ledger=$COST
cost pipes timeline
print_ratio "timeline, above threads" $((COST - ledger)) ftrace "$peer"
cost pipes causes
ledger=$COST
cost pipes timeline
print_ratio "timeline, above causes" $((COST - ledger)) ftrace "$peer"

# The ring comes round several times, so the keeper has paths to save.
run_long() {
	workload pipes 100000
}

compare long switches "everything offcputime all,timeline"
records=$(sed -n '/^\[timeline\]/,/^\[/p' "$KSTALL/snapshot" | wc -l)
echo "The ring of $(status timeline_kb) KiB gave $records records"
