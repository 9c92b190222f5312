# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Make predictions come true.

. /tests/lib/causes.sh
. /tests/lib/tool.sh

# take FILE SCRIPT.  Unwinding takes a few milliseconds of the one CPU, at times that vary.
take() {
	kstall record -o "$1" --unwind "${UNWIND:-none}" -- sh -c "$2" >/dev/null 2>notes || fail "$(cat notes)"
}

length_us() {
	kstall report "$1" --json | jq '.path.total_ns / 1000 | floor'
}

# comes_true PERCENT SCRIPT CHANGED-SCRIPT OPTION...: leaves the prediction in ./json.
comes_true() {
	local percent="$1" before="$2" after="$3"

	shift 3
	[ "$before" = "${RECORDED:-}" ] || take before "$before"
	RECORDED=$before
	take after "$after"
	kstall whatif before "$@"
	kstall whatif before "$@" --json >json
	assert_eq "what the new path leaves out" \
		"$(jq '.after_ns - ([.path.steps[].total_ns] | add) | . * 1000 < 1e9' json)" true
	echo "predicted: $(jq '.before_ns, .after_ns | . / 1e5 | round / 10' json | xargs) for $*"
	assert_near "the prediction" "$(jq '.after_ns / 1000 | floor' json)" "$(length_us after)" "$percent"
}

stages() {
	echo "workload stage one 200 $1 | workload stage two 0 $2 | workload stage three 0 $3"
}

planted_predictions() {
	take before true # so that nothing is still to be read from the host

	comes_true 3 'workload two_paths 300000 180000' 'workload two_paths 0 180000' \
		--remove comm=first,cause=timer
	assert_eq "the path that takes over" "$(jq -r '.path.steps[0].comm' json)" second
	comes_true 3 'workload two_paths 300000 180000' 'workload two_paths 240000 180000' \
		--remove comm=first --by 20
	comes_true 3 'workload two_paths 300000 180000' 'workload two_paths 300000 0' \
		--remove comm=second,cause=timer

	comes_true 3 'workload convoy 4 10000 1000' 'workload convoy 4 5000 1000' --remove cause=timer --by 50

	comes_true 3 "$(stages 1000 3000 2000)" "$(stages 1000 0 2000)" --remove comm=two,cause=timer
	comes_true 3 "$(stages 3000 1000 2000)" "$(stages 0 1000 2000)" --remove comm=one,cause=timer
	comes_true 3 "$(stages 2000 1000 3000)" "$(stages 2000 1000 0)" --remove comm=three,cause=timer
}
