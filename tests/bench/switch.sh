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
offcpu     offcputime     offcpu
user       offcputime     offcpu,user
user       bt_kprobe      offcpu,user
user       bt_tracepoint  offcpu,user
user       perf_record    offcpu,user
culprits   offcputime     offcpu,user,offwake,locks
idle       offcputime     loaded, nothing in use
"
