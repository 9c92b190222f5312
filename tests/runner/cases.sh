# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Guest cases: one boot for many that share a kernel and a machine, and another
# for the rest whenever a case takes its guest down.

BOOT_TIMEOUT=300
CASE_TIMEOUT=300
# More would leave one job running long after the others.
CASES_PER_BOOT=50

shopt -s extglob
# These kernels also run another's cases, from the folders that match.
declare -A RUNS_LIKE=(
	[debug-amd64]="6.12-amd64 !(hist|tool)"
	[rt-amd64]="6.12-amd64 *"
	[rtdebug-amd64]="debug-amd64 @(locks|stacks|stress)"
	[clang-arm64]="6.12-arm64 *"
	[own-amd64]="6.12-amd64 *"
	[own-arm64]="6.12-arm64 *"
)

declare -A CASE_FILE=()
for file in "$TOP"/tests/guest/*/*.sh; do
	name=$(basename "$file" .sh)
	[[ $file != */guest/lib/* ]] || continue
	[[ ! -v CASE_FILE[$name] ]] || die "there are two cases named $name"
	CASE_FILE[$name]=$file
done

# header CASE KEY [DEFAULT]
header() {
	file_header "${CASE_FILE[$1]}" "${@:2}"
}

# suits KERNEL CASE: the small kernels run only what names them.
suits() {
	local kernels like folders

	kernels=$(header "$2" kernels '6.* latest-*')
	can_boot "$1" "$(header "$2" machine icount)" && [[ $kernels != *"!$1"* ]] || return
	[[ $1 != @(minimal|proxy)-* || $kernels == *"$1"* ]] || return
	matches "$1" "$kernels" && return
	read -r like folders <<<"${RUNS_LIKE[$1]:-}"
	[[ $like && ${CASE_FILE[$2]} == */guest/$folders/*.sh ]] || return
	[[ $1 == debug-* || $(header "$2" needs) != *slow* ]] && suits "$like" "$2"
}

# Unless asked for more, the cases that take most of the time run on one kernel: the stress on
# debug-amd64, and those that need programs on the default, but for the real-time user's.
# Of the rest, rt-amd64 has those about what PREEMPT_RT does differently.
# runs_on KERNEL CASE
runs_on() {
	local needs

	is_selected "$2" && suits "$1" "$2" || return
	needs=$(header "$2" needs)
	$FULL && return
	[[ $needs != *slow* ]] || return
	[[ ! ${KERNEL:-}${T:-} ]] || return 0
	case $1/${CASE_FILE[$2]} in
	rtdebug-* | clang-*) false ;;
	debug-* | */stress-*) [[ $1 == debug-* && $2 == stress-* ]] ;;
	rt-*/realtime/*) true ;;
	rt-*) [[ ${CASE_FILE[$2]} == */@(causes|ledger|locks)/*.sh && ! $needs =~ programs|tool ]] ;;
	*) [[ $1 == 6.12-amd64 || ! $needs =~ programs|tool ]] ;;
	esac
}

# time_limit CASE: in seconds.  The checkers slow a kernel down several times.
time_limit() {
	local seconds

	seconds=$(header "$1" timeout "$CASE_TIMEOUT")
	[[ $kernel != *debug-* ]] || seconds=$((seconds * 4))
	[[ ${STRESS:-} != long ]] || seconds=$((seconds * 20))
	echo "$seconds"
}

# cases_for KERNEL
cases_for() {
	local name

	for name in $(printf '%s\n' "${!CASE_FILE[@]}" | sort); do
		! runs_on "$1" "$name" || echo "$name"
	done
}

queue_cases() {
	local kernel=$1 name machine cases first
	local -A cases_of=()

	for name in $(cases_for "$kernel"); do
		machine=$(header "$name" machine icount)
		check_machine "$machine"
		cases_of[$machine]+=" $name"
	done
	for machine in "${!cases_of[@]}"; do
		read -ra cases <<<"${cases_of[$machine]}"
		for ((first = 0; first < ${#cases[@]}; first += CASES_PER_BOOT)); do
			queue run_cases "$kernel" "$machine" "${cases[@]:first:CASES_PER_BOOT}"
		done
	done
}

# The functions below share the variables of run_cases.

build_for_cases() {
	build_guest "$kernel"
	[[ $needs != *tool* ]] || build_tool "$(kernel_arch "$kernel")"
	[[ $needs != *programs* ]] || programs_root "$(kernel_arch "$kernel")"
}

# The first pending case is the one that runs, or is next.
end_case() {
	verdict "$kernel/${pending[0]}" "$1" $((SECONDS - started))
	pending=("${pending[@]:1}")
	log=$(log_of "$kernel/${pending[0]:-$machine}")
	in_case=false
}

read_report() {
	case $1 in
	"@@ begin ${pending[0]:-}")
		in_case=true booted=true started=$SECONDS
		set_deadline "$(time_limit "${pending[0]}")"
		;;
	"@@ end ${pending[0]:-} "*)
		end_case "${1##* }"
		set_deadline "$BOOT_TIMEOUT"
		;;
	*) echo "$1" >>"$log" ;;
	esac
}

boot_for_cases() {
	local dir name log leaks in_case=false booted=false started=$SECONDS why="the guest died"

	dir=$(mktemp -d "$SCRATCH/guest.XXX")
	log=$(log_of "$kernel/${pending[0]}")
	stage_root "$kernel" "$dir/root"
	for name in "${pending[@]}"; do
		# A search for leaks is slow, and finds those of all the cases before it.
		[[ $name == stress-* || $name == "${pending[-1]}" ]] && leaks=leaks || leaks=''
		echo "run_case $name '$(header "$name" needs) $leaks' -eu"
	done >"$dir/root/plan"
	prepare_guest "$kernel" "$machine" "$dir" "$needs"

	set_deadline "$BOOT_TIMEOUT"
	follow_guest "$dir" read_report || why="timed out"
	if $in_case || ! $booted; then
		cp "$dir/console" "${log%.log}.console" || true
		grep -s -m 1 -A 40 -E 'WARNING|BUG|Oops|Unable to| stall|panic' \
			"$dir/console" >>"$log" || true
		echo "FAIL: $why; its console is in ${log%.log}.console" >>"$log"
		end_case 1
	fi
	rm -rf "$dir"
}

# run_cases KERNEL MACHINE CASE...
run_cases() {
	local kernel=$1 machine=$2 pending=("${@:3}") needs='' name

	for name in "${pending[@]}"; do
		needs+=" $(header "$name" needs)"
	done
	attempt "$kernel/build-$machine" build_for_cases
	if ((STATUS)); then
		verdict "$kernel/build-$machine" 1 0
		return
	fi
	while ((${#pending[@]})); do
		boot_for_cases
	done
}
