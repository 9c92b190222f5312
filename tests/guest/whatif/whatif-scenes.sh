# SPDX-License-Identifier: GPL-2.0
# What whatif predicts is what a second run takes.
# needs: tool
# kernels: 6.12-amd64 !debug-amd64
# timeout: 900

. /tests/lib/whatif.sh

planted_predictions
comes_true 3 'workload gang 6 2000 50000' 'workload gang 6 2000 0' --remove cause=timer
UNWIND=fp comes_true 3 'workload gang 6 20000 0' 'workload gang 6 10000 0' --remove function=checksum --by 50
comes_true 3 'workload scene mutex starve 300 command; usleep 200000' \
	'workload scene mutex starve 150 command; usleep 200000' --remove comm=hog --by 50

assert_eq "removing nothing" "$(kstall whatif before --remove comm=nobody --json | jq '.after_ns')" \
	"$(kstall report before --json | jq .path.total_ns)"

# victim only waits for others, which are killed when the scene is over.
take run 'workload scene mutex sleep 100 command'
assert_ge "the run without victim's own time" \
	"$(kstall whatif run --remove comm=victim --json | jq '.after_ns / 1000 | floor')" 100000
take run 'usleep 300000 & workload spinner 330; wait'
assert_near "a sleep that takes over" \
	"$(kstall whatif run --remove comm=spinner --json | jq '.after_ns / 1000 | floor')" 305000 3

take run 'workload two_paths 300000 180000'
kstall whatif run
assert_eq "the best change" "$(kstall whatif run --json | jq -r '.changes[0].remove')" comm=first,cause=timer

kstall why -- sh -c 'workload scene mutex,pipe_write stop 300 command; usleep 100000' >screen
assert_grep '^Without that, the command would take about 1[0-2][0-9] ms in place of 4[0-2][0-9] ms\.$' screen
