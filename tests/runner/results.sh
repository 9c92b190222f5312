# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Choose tests, run a few at a time, and count their verdicts.

SKIPPED=77

# Each job is a process group, which a Ctrl-C does not reach by itself.
stop_jobs() {
	local job

	for job in $(jobs -p); do
		kill -- "-$job" 2>/dev/null || true
	done
	wait
}

start_results() {
	mkdir -p "$BUILD/logs"
	LOGS=$(mktemp -d "$BUILD/logs/$(date +%Y%m%d-%H%M%S).XXX")
	: >"$SCRATCH/verdicts"
	trap 'stop_jobs; exit 130' INT TERM
}

# log_of TEST
log_of() {
	echo "$LOGS/${1//\//.}.log"
}

# verdict TEST STATUS SECONDS
verdict() {
	local log word text

	log=$(log_of "$1")
	case $2 in
	0) word=PASS text="$3 s" ;;
	"$SKIPPED") word=SKIP text=$(grep . "$log" | tail -n 1 | sed 's/^SKIP: //') ;;
	*) word=FAIL text="${log#"$TOP/"}"$'\n'$(tail -n 60 "$log" | sed 's/^/    /') ;;
	esac
	printf '%s %-40s %s\n' "$word" "$1" "$text"
	echo "$word $1" >>"$SCRATCH/verdicts"
}

# attempt TEST COMMAND...: log COMMAND as TEST, and set STATUS.  Testing it with
# "if" or "||" would turn "set -e" off inside it.
attempt() {
	set +e
	(
		set -e
		"${@:2}"
	) </dev/null >>"$(log_of "$1")" 2>&1
	STATUS=$?
	set -e
}

run_test() {
	local start=$SECONDS

	attempt "$@"
	verdict "$1" "$STATUS" $((SECONDS - start))
}

# queue COMMAND...: start it in the background once there is room.
queue() {
	local job=$1:$2

	while (($(jobs -pr | wc -l) >= ${JOBS:-2})); do
		wait -n || true
	done
	set -m
	(
		# A job that breaks down must not take its tests out of the count unseen.
		trap 'echo "FAIL runner:$job" >>"$SCRATCH/verdicts"' EXIT
		"$@"
		trap - EXIT
	) </dev/null &
	set +m
}

# queue_test TEST COMMAND...
queue_test() {
	! is_selected "$1" || queue run_test "$@"
}

finish_results() {
	wait
	[[ -s $SCRATCH/verdicts ]] || die "no test matches T='${T:-}'"
	awk '
		{ count[$1]++ }
		$1 == "FAIL" { print "Failed:", $2 }
		END {
			printf "%d passed, %d failed", count["PASS"], count["FAIL"]
			print count["SKIP"] ? ", " count["SKIP"] " skipped" : ""
			exit count["FAIL"] > 0
		}' "$SCRATCH/verdicts"
}
