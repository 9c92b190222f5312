# SPDX-License-Identifier: GPL-2.0
# What is measured.  run_NAME prints "elapsed_us:" and "switches:" lines.

export WORKLOADS="pipes"

run_pipes() {
	workload pipes 20000
}
