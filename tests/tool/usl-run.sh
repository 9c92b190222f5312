#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scale runs a command at each size, in rounds, and takes the metric from its output.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

scale() {
	kstall scale --no-ledger "$@"
}

# It reports progress first, and then Amdahl's law with sigma 0.25, on stderr.
cat >bench <<'EOT'
#!/bin/sh
echo "$1" >>calls
echo "rate: 1 so far"
awk -v n="${1#-j}" 'BEGIN { print "rate: " 100 * n / (1 + 0.25 * (n - 1)) }' >&2
EOT
chmod +x bench

scale -n 8,1,2,4,2 -r 2 --metric '^rate: ([0-9.]+)' --json -- ./bench '-j{n}' >fit.json
assert_eq "the runs" "$(xargs <calls)" "-j1 -j2 -j4 -j8 -j1 -j2 -j4 -j8"
assert_eq "the fit" "$(jq -c '[.model, (.sigma * 1000, .lambda | round), .why]' fit.json)" \
	'["amdahl",250,100,null]'

# shellcheck disable=SC2016 # the command's shell expands it
scale -n 1,2,3,4 -r 5 --metric '\d+' --json -- \
	sh -c 'echo {n} | tee -a turns; [ $(wc -l <turns) -lt 6 ] || { kill $PPID; exec sleep 9; }' >fit.json
assert_eq "the runs before a signal" "$(jq -c '[.sizes[].runs]' fit.json)" "[2,1,1,1]"

assert_refused 3 "ended with status 3 at n=1" scale -n 1,2,3,4 -- sh -c 'exit 3' '{n}'
assert_refused 1 "cannot run ./absent" scale -n 1,2,3,4 -- ./absent '{n}'
assert_refused 1 "matches nothing" scale -n 1,2,3,4 --metric x -- true '{n}'
assert_eq "the status" "$(exit_status scale -n 1,2,3,4 --metric '.+' -- echo '{n},5')" 1
assert_grep "found '1,5' at n=1" stderr
assert_refused 2 "bad --metric" scale -n 1,2,3,4 --metric '(' -- true '{n}'
assert_refused 2 "unknown --job" scale -n 1,2,3,4 --job shared -- true '{n}'
assert_refused 2 "too few sizes" scale -n 1,2,2,4 -- true '{n}'
assert_refused 2 "write \{n\}" scale -n 1,2,3,4 -- true
assert_refused 2 "needs the sizes" scale -- true '{n}'
assert_refused 2 "bad --sizes" scale -n 0,1,2,3 -- true '{n}'
assert_refused 2 "bad --repeats" scale -r 0
assert_refused 2 "--from runs nothing" scale --from x -n 1,2,3,4
