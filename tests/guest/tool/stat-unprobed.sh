# SPDX-License-Identifier: GPL-2.0
# By default, stat counts the same with the module as without it.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/stat.sh

# On this machine a nanosecond of the clock is an instruction.
instructions() {
	kstall stat --json "$@" -- workload sleeper 5000 10 >stat.json 2>stderr
	counted task-clock
}

default=$(instructions)
rmmod kstall
bare=$(instructions)
modprobe kstall
assert_near "the default count" "$default" "$bare" 1
assert_ge "the count with --ledger" "$(instructions --ledger)" $((bare * 103 / 100))

setting collect threads
instructions
assert_grep "probes are in use" stderr
