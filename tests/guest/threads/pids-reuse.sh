# SPDX-License-Identifier: GPL-2.0
# A stranger that gets a selected process's pid is neither selected nor merged with it.


reuse_pid() {
	echo $((PID - 1)) >/proc/sys/kernel/ns_last_pid
	workload named stranger 40000 >truth
	assert_eq "the stranger's pid" "$(truth pid)" "$PID"
}

start_workload family
setting pids "$PID"
setting collect threads
go
wait
reuse_pid
assert_eq "the family's rows" "$(threads rows comm family)" 1
assert_eq "the stranger's rows" "$(threads rows comm stranger)" 0

setting collect none
setting pids ""
setting collect threads
workload named first 20000 &
PID=$!
wait
reuse_pid
assert_eq "rows with that pid" "$(threads rows pid "$PID")" 2
assert_near "the first owner's sleep" "$(threads sleep comm first)" 20000 1
assert_near "the stranger's sleep" "$(threads sleep comm stranger)" 40000 1
