#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# diff finds planted changes between runs of unequal length, in recordings and folded files.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

printf 'app;main;parse 50\napp;main;gone 25\napp;main;steady 25\n[idle];do_idle 900\n' >before
printf 'app;main;parse 600\r\napp;main;new 150\r\napp;main;steady 250\r\n' >after

kstall diff before after -o change.svg >said
assert_grep '^ +- +15.0% +\+15.0 +\+15.0  new$' said
assert_grep '^ +50.0% +60.0% +\+10.0 +\+10.0  parse$' said
assert_grep '^ +25.0% +- +-25.0 +-25.0  gone$' said
assert_no_grep 'steady|do_idle' said
xmllint --noout change.svg
assert_grep '<title>gone \(25.00% before, 0.00% after\)</title><rect [^>]*width="147.50".*#5b93dd' \
	change.svg
assert_grep '<title>new \(0.00% before, 15.00% after\)</title><rect [^>]*#ea6a55' change.svg

# The same threads in half the time; and memcpy's reads weigh 11,000, not 1,000.
edited 's/^window_us: .*/window_us: 5000000/; s/kernel on 10 1000 /kernel on 10 11000 /' \
	"$SAMPLED" >faster
kstall diff "$SAMPLED" faster --json >said.json
assert_eq "the largest growth" "$(jq -c '.functions[0] | [.name, .self_share[]]' said.json)" \
	'["memcpy",0.4,0.7,0.3]'
assert_eq "the largest bucket" "$(jq -c '.buckets[0] | [.name, .per_second[]]' said.json)" \
	'["cpu",0.72,1.44,0.72]'

kstall flame "$SAMPLED" --kind oncpu --folded >folded
assert_eq "changes from a recording to its own folded stacks" \
	"$(kstall diff "$SAMPLED" folded --json | jq '[.functions[].self_share.change] | max')" 0

edited '/^1 5 io/s/ 5 / 4 /' >moved
kstall diff "$PLANTED" moved >said
assert_grep "offcpu stacks" said
assert_grep '^ .* \+[0-9.]+  submit_bio_wait$' said
assert_grep '^ .* -[0-9.]+  folio_wait_bit_common' said

edited 's/cycles/r8/' "$SAMPLED" >raw
assert_refused 1 "one run sampled cycles and the other r8" kstall diff "$SAMPLED" raw
assert_refused 1 "no samples" kstall diff "$SAMPLED" "$PLANTED" --kind oncpu
assert_refused 2 "needs two" kstall diff before
assert_refused 2 "names the input" kstall diff before after -o after

# The same run on another kernel, where the mutex costs a third as much and a disk takes the rest.
edited 's/^cpus: 2/&\nkernel: 6.99.0/
	s/^2 1 futex mutex table_lock .*/2 1 futex mutex table_lock 11 200000000 200000000 200000000\
2 1 futex disk sda 1 400000000 400000000 0/' "$HERE/timeline.kstall" >other
kstall diff "$HERE/timeline.kstall" other >said
assert_grep '^After: .* Linux 6\.99\.0' said
assert_grep '^ +0.000 +0.400 +\+0.400  disk sda$' said
assert_grep '^ +0.600 +0.200 +-0.400  mutex table_lock$' said
assert_no_grep timer said
assert_eq "the cause that grew" "$(kstall diff "$HERE/timeline.kstall" other --json |
	jq -c '.causes[0] | [.name, .per_second.after]')" '["disk sda",0.4]'
