# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Write the module's settings and read its tables.

export BUCKETS="cpu cpu_fault cpu_reclaim cpu_spin runq preempted
	lock reclaim fault futex io blocked sleep"

# setting NAME VALUE
setting() {
	echo "$2" >"$KSTALL/$1"
}

# reload [PARAMETER=VALUE...]
reload() {
	rmmod kstall
	insmod "/lib/modules/$(uname -r)/updates/kstall.ko" "$@"
}

# record COLLECT COMMAND...: run COMMAND in a window; its output goes to ./truth.
record() {
	setting collect "$1"
	shift
	"$@" >truth
	setting collect none
}

# On PREEMPT_RT the first window with stacks is slow to open, since it indexes the kernel's names.
index_names() {
	! is_realtime || record offcpu true
}

# value KEY FILE: from lines of the form "key: value".
value() {
	awk -v key="$1:" '$1 == key { sub(/^[^ ]* */, ""); print; found = 1; exit }
		END { exit !found }' "$2" || fail "no $1 in $2"
}

status() {
	value "$1" "$KSTALL/status"
}

# What the workload measured for itself.
truth() {
	value "$1" truth
}

# column_sum FILE COLUMNS [KEY VALUE]: add up columns, joined by "+", over the
# rows whose KEY column is VALUE.  The column "rows" counts them.
column_sum() {
	awk -v wanted="$2" -v key="${3:-}" -v value="${4:-}" '
		NR == 1 {
			for (i = 2; i <= NF; i++)
				at[$i] = i - 1
			n = split(wanted, names, "+")
			for (i = 1; i <= n; i++)
				if (names[i] != "rows" && !(names[i] in at))
					exit unknown = 1
			next
		}
		key == "" || $at[key] == value {
			for (i = 1; i <= n; i++)
				sum += names[i] == "rows" ? 1 : $at[names[i]]
		}
		END {
			if (unknown || !NR)
				exit 1
			printf "%.0f\n", sum
		}' "$1" || fail "no column $2 in $1"
}

# threads COLUMNS [KEY VALUE], as in: threads runq+preempted comm spinner
threads() {
	column_sum "$KSTALL/threads" "$@"
}

# folded_sum FILE PATTERN: the weight of the folded stacks that match.
folded_sum() {
	grep -E -- "$2" "$1" | awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

# hist_sum FILE FIELD PATTERN: add up a value over a hist's entries that match.
hist_sum() {
	grep '^{' "$1" | grep -E -- "$3" | awk -v field="$2:" '
		{ for (i = NF - 1; i > 0 && $i != field; i--); sum += $(i + 1) }
		END { printf "%.0f\n", sum }'
}

is_idle() {
	[ "$(status hooks)" = 0 ]
}

# From here on the kernel's unwinder repeats every stack that kstall finds by itself.
verify_stacks() {
	echo 1 >/sys/module/kstall/parameters/verify_stacks
}

# assert_stacks_exact AT-LEAST
assert_stacks_exact() {
	assert_eq wrong_unwinds "$(status wrong_unwinds)" 0
	# With frame pointers, x86 leaves every walk to the kernel.
	[ "$(uname -m)/$(status kernel_unwinder)" != x86_64/fp ] ||
		{ assert_eq full_unwinds "$(status full_unwinds)" "$(status unwinds)" && return; }
	assert_ge "stacks verified" \
		$(($(status reused_stacks) + $(status unwinds) - $(status full_unwinds))) "$1"
}
