# SPDX-License-Identifier: GPL-2.0
# whatif refuses a run whose length it can't know.
# needs: tool
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/whatif.sh

kstall record -o run -d 0.05 2>notes
assert_refused 1 "not by a command's end" kstall whatif run
kstall record -o run --collect all -- true 2>notes
assert_refused 1 'no timeline' kstall whatif run

# shellcheck disable=SC2016 # that shell expands it
take run 'workload gang 2 50000 1000 & usleep 200000; kill $!; wait'
assert_refused 1 'set by a clock, the timer of usleep' kstall whatif run --remove cause=work

(usleep 900000 && echo late) | take run 'read -r line'
assert_refused 1 'set by input from outside' kstall whatif run --remove cause=work

setting timeline_kb 4
take run 'workload pipes 500'
assert_refused 1 'incomplete; raise' kstall whatif run
