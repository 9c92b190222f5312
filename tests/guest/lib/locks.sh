# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Stage a wait for a lock, with a name for each thread in it, and read the lock tables.

# expect_contenders COUNT: a holder starts its work when that many have come to a lock.
expect_contenders() {
	modprobe kstall_test
	echo "$1" >"$PLANTS/contenders"
	echo 0 >"$PLANTS/total_wait_us"
	ACTORS=
}

# enter COMM PLANT ARGUMENT: in the background, until it has come to its lock.  Sets PID.
enter() {
	local before now state

	read -r before <"$PLANTS/contenders"
	{
		printf %s "$1" >/proc/self/comm
		echo "$2 $3" >"$PLANTS/plant"
	} &
	PID=$!
	ACTORS="$ACTORS $PID"
	while read -r now <"$PLANTS/contenders" && [ "$now" = "$before" ]; do
		usleep 100
	done
	# This shell may have preempted it a few instructions short of the lock.
	! read -r _ _ state _ <"/proc/$PID/stat" || [ "$state" != R ] || usleep 100
}

await_actors() {
	for PID in $ACTORS; do
		wait "$PID"
	done
}

# duel HOLDER'S-PLANT ARGUMENT WAITER'S-LOCK: "waiter" waits for "holder".  Sets HOLDER and WAITER.
duel() {
	expect_contenders 2
	enter holder "$1" "$2"
	export HOLDER="$PID"
	[ "${1%:*}" != percpu-rwsem ] || usleep 100000 # its writer first waits for a grace period
	enter waiter "$3" 0
	export WAITER="$PID"
	await_actors
}

# type_of LOCK: what the tables call it.
type_of() {
	case $(is_realtime && echo rt):$1 in
	rt:rt-mutex) echo mutex ;;
	rt:rwlock) echo rt-rwlock ;;
	*) echo "$1" ;;
	esac
}

# What the test module measured, over all waiters.
planted_wait() {
	cat "$PLANTS/total_wait_us"
}

# assert_staged WHAT WAIT HELD: the holder starts its work only when it runs again, which may be
# after the programs that "enter" starts.  On arm64 each of those takes half a millisecond.
assert_staged() {
	assert_between "$1" "$2" $(($3 * 98 / 100)) $(($3 + 2500))
}

# cells TABLE COLUMN [KEY VALUE]...: that column of the rows that have all those values.
cells() {
	local table="$1" column="$2"

	shift 2
	awk -v column="$column" -v filter="$*" '
		NR == 1 {
			for (i = 2; i <= NF; i++)
				at[$i] = i - 1
			if (!(column in at))
				exit 1
			n = split(filter, words, " ")
			next
		}
		{
			for (i = 1; i < n; i += 2)
				if ($at[words[i]] "" != words[i + 1] "")
					next
			print $at[column]
		}' "$KSTALL/$table" || fail "no column $column in $table"
}

# total TABLE COLUMN [KEY VALUE]...: the sum of those cells.
total() {
	cells "$@" | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# assert_holder COMM BUCKET [KEY VALUE]...: that explains 90% of the planted wait, or more.
assert_holder() {
	local comm="$1" bucket="$2" wait

	shift 2
	wait=$(planted_wait)
	cat "$KSTALL/holders"
	assert_ge "the planted wait" "$wait" 20000
	assert_between "$comm in $bucket" "$(total holders "$bucket" holder_comm "$comm" "$@")" \
		$((wait * 90 / 100)) $((wait * 101 / 100))
}

# assert_blocked_at COMM PATTERN: where that holder was blocked.
assert_blocked_at() {
	cells holders blocked_at holder_comm "$1" >places
	assert_grep "$2" places
}

# Four fio threads share a file that is not cached, and each write has to read its block first.
prepare_fio_writers() {
	make_ext4 1000
	dd if=/dev/zero of=/mnt/file bs=1M count=8 oflag=direct 2>/dev/null
	printf '%s\n' '[writer]' filename=/mnt/file numjobs=4 thread rw=randwrite bs=512 \
		number_ios=100 clocksource=clock_gettime >writers.fio
}
