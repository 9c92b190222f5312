# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Plant causes, and read their tables.

. /tests/lib/locks.sh

CGROUPS=/sys/fs/cgroup

# cause_us COMM CAUSE [KEY VALUE]...
cause_us() {
	local comm="$1" cause="$2"

	shift 2
	total causes total_us comm "$comm" cause "$cause" "$@"
}

# owner_us COMM OWNER'S-COMM
owner_us() {
	total owners total_us comm "$1" owner_comm "$2"
}

# assert_cause COMM CAUSE MICROSECONDS PERCENT [KEY VALUE]...
assert_cause() {
	local comm="$1" cause="$2" us="$3" percent="$4"

	shift 4
	grep " $comm\$" "$KSTALL/causes" | head -n 6
	assert_near "$comm's $cause $*" "$(cause_us "$comm" "$cause" "$@")" "$us" "$percent"
}

# assert_waited CAUSE OWNER COMMAND...: "waiter" waited for that, as long as it says.  OWNER may be "-".
assert_waited() {
	local cause="$1" owner="$2"

	shift 2
	echo "$*"
	record causes "$@"
	assert_ge "the planted wait" "$(truth waited_us)" 30000
	assert_cause waiter "$cause" "$(truth waited_us)" 3
	if [ "$owner" = - ]; then
		assert_eq "its owners" "$(cells owners owner_comm comm waiter)" ""
	else
		assert_near "its owner" "$(owner_us waiter "$owner")" "$(truth waited_us)" 3
	fi
}

# assert_waiting CAUSE OWNER WORKLOAD KIND: the same for a wait that outlasts the window at both ends.
assert_waiting() {
	local window

	echo "$3 $4, unfinished"
	start_workload "$3" "$4" 0
	usleep 20000
	setting collect causes
	usleep 30000
	setting collect none
	window=$(status window_us)
	assert_cause waiter "$1" "$window" 1
	[ "$2" = - ] || assert_near "its owner" "$(owner_us waiter "$2")" "$window" 1
	go
	wait "$PID"
}

# limit PATH CONTROLLER FILE VALUE: that cgroup gets a limit, and a child "below" that has none.
limit() {
	echo "+$2" >$CGROUPS/cgroup.subtree_control
	mkdir -p "$CGROUPS/$1/below"
	echo "+$2" >"$CGROUPS/$1/cgroup.subtree_control"
	echo "$4" >"$CGROUPS/$1/$2.$3"
}

# then_lift PATH COMMAND...: cpu.stat would also count a hold that begins as the command exits.
then_lift() {
	local path="$1"

	shift
	"$@"
	echo max >"$CGROUPS/$path/cpu.max"
}

# cgroup_stat PATH FILE KEY
cgroup_stat() {
	awk -v key="$3" '$1 == key { print $2 }' "$CGROUPS/$1/$2"
}

# pressure_us FILE: the time for which some thread stalled, by PSI.
pressure_us() {
	sed -n 's/^some .*total=//p' "$1"
}
