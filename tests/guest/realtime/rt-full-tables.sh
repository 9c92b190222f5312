# SPDX-License-Identifier: GPL-2.0
# The thread that calls the janitor does not keep it off the CPU, though its own stack finds no room.
# kernels: rt-amd64 rtdebug-amd64
# timeout: 30

reload max_stacks=16
setting pids $$
setting collect offcpu
plant varied 40 >log
setting pids ''
workload sleeper 100 30000 >truth
setting collect none
assert_grep '^irq_work/0;\[lost\]' "$KSTALL/offcpu"
assert_le "its CPU time" "$(threads cpu comm irq_work/0)" 20000
