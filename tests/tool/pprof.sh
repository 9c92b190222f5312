#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Go's own pprof reads an exported recording, old or new, and finds kstall's totals in it.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

pprof() {
	HOME=$PWD /usr/lib/go-1.19/bin/go tool pprof -unit ns -nodefraction 0 -top "$@" profile
}

# total OPTION...
total() {
	pprof "$@" | sed -nE 's/^Showing nodes accounting for ([0-9]+).*/\1/p'
}

for file in version-1 planted sampled timeline; do
	kstall export "$HERE/$file.kstall" --format pprof -o profile
	gzip -t <profile
	kstall report "$HERE/$file.kstall" --json >json
	for class in running stalled; do
		assert_eq "$file's $class time" "$(total -sample_index $class)" "$(jq ".$class.total_ns" json)"
	done
	assert_eq "$file's wall time" "$(total)" \
		"$(kstall report "$HERE/$file.kstall" --view threads --json | jq '[.threads[].total_ns] | add')"
done
assert_eq "the time of a cause" "$(total -tagfocus cause=mutex)" 600000000
assert_eq "the time under a function" "$(total -focus futex_wait -tagfocus thread=front)" 600000000

edited 's/^\[stacks\]/[cgroups]\n# row path\n2 \/my\\040job\n&/' "$HERE/timeline.kstall" |
	kstall export - --format PPROF >profile
assert_eq "the time of a cgroup" "$(total -tagfocus 'cgroup=^/my job$')" 1000000000

assert_refused 2 "add --format" kstall export "$PLANTED" -o profile
assert_refused 2 "choose perfetto, pprof" kstall export "$PLANTED" --format svg -o profile
assert_refused 1 "No space left" kstall export "$PLANTED" --format pprof -o /dev/full
