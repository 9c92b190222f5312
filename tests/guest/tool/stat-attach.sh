# SPDX-License-Identifier: GPL-2.0
# stat counts a thread that starts while it is still attaching to the others.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/stat.sh

mkfifo gate
: >progress
# shellcheck disable=SC2016 # the inner shell expands it
sh -c 'read -r pid <gate; exec kstall stat --json -p "$pid"' >stat.json 2>progress &
stat=$!
start_workload counted_late 0 5000 /proc/$stat/fd/20
echo "$PID" >gate
wait_until grep -q Ctrl-C progress
kill -USR1 "$PID"
wait $stat
assert_between "the late thread's faults" "$(counted page-faults)" 5000 5300
