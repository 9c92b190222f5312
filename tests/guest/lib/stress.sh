# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# shellcheck disable=SC3028,SC2119,SC2120 # busybox has RANDOM, and cases pass arguments
# Pests: shell functions that run over and over, all at once, to provoke races.

PARAMETERS=/sys/module/kstall/parameters
MODULE=/lib/modules/$(uname -r)/updates/kstall.ko
TABLES="status threads causes owners dirtiers stacks offcpu offwake preemptors locks holders futexes worst outliers path oncpu wall snapshot census"

# The debug kernel would do little else than take 10,000 samples a second.
SLOWNESS=1
! has_checkers || SLOWNESS=10
SAMPLE_HZ=$((10000 / SLOWNESS))

# amount SHORT LONG: "make stress" takes the second.
amount() {
	if [ "$STRESS" = long ]; then echo "$2"; else echo "$1"; fi
}

# pester ROUNDS NAME: once it has succeeded that often, it leaves more of the machine to the others.
pester() {
	local rounds=0 pause=5

	until [ -e stop ]; do
		! "pest_$2" >/dev/null 2>&1 || rounds=$((rounds + 1))
		if [ "$rounds" -ge "$1" ]; then
			: >"$2.enough"
			pause=$((100 * SLOWNESS))
		fi
		usleep $((RANDOM % pause * 1000))
	done
	echo "ok: $rounds rounds of $2"
}

# start_pests ROUNDS NAME...
start_pests() {
	local rounds=$1 name

	shift
	rm -f stop ./*.enough
	for name; do
		pester "$rounds" "$name" &
	done
	PESTS=$*
}

# Waits until each has had its rounds.
stop_pests() {
	local name

	for name in $PESTS; do
		until [ -e "$name.enough" ]; do
			usleep 100000
		done
	done
	touch stop
	wait
}

# pick WORD...: sets PICKED.
pick() {
	shift $((RANDOM % $#))
	PICKED=$1
}

pick_event() {
	pick offcpu runq slice lock reclaim fault block_io func sample irq freeze
}

# Load

pest_forks() {
	workload forker 8 4 100 && workload thread_exec_now
}

pest_switches() {
	workload pipes 20
}

pest_disk() {
	dd if=/dev/nullb0 of=/dev/null bs=4096 count=4 iflag=direct
}

pest_locks() {
	pick mutex rwsem rt-mutex percpu-rwsem semaphore mmap-lock
	contend "$PICKED" 1 3
}

pest_hotplug() {
	echo 0 >/sys/devices/system/cpu/cpu1/online && echo 1 >/sys/devices/system/cpu/cpu1/online
}

# Succeeds when the OOM killer has struck.  It needs make_doomed_cgroup.
pest_oom() {
	in_cgroup doomed workload toucher 8
	[ $? = 137 ]
}

make_doomed_cgroup() {
	make_cgroup doomed
	echo 2M >/sys/fs/cgroup/doomed/memory.max
}

# Users of the module

pest_triggers() {
	pick_event
	echo hist:keys=pid >>"$EVENTS/$PICKED/trigger" || return
	cat "$EVENTS/$PICKED/hist"
	echo '!hist:keys=pid' >>"$EVENTS/$PICKED/trigger"
}

pest_instances() {
	local instance=$TRACING/instances/pest status

	pick_event
	mkdir -p "$instance" && echo 1 >"$instance/events/kstall/$PICKED/enable"
	status=$?
	usleep 2000
	rmdir "$instance" && return $status
}

pest_enable() {
	echo 1 >"$EVENTS/enable"
	usleep 2000
	echo 0 >"$EVENTS/enable"
}

pest_perf() {
	pick_event
	workload consumer "$(cat "$EVENTS/$PICKED/id")" 2000
}

pest_windows() {
	pick all,timeline all,timeline timeline none threads offcpu,user locks,offwake oncpu faults causes
	echo "$PICKED" >$PARAMETERS/collect
}

pest_settings() {
	pick freeze_us=0 freeze_us=500 freeze_us=20000 freeze_causes=timer,queue freeze_causes= \
		timeline_kb=4 timeline_kb=64 pids=$$ pids= cgroup=/doomed cgroup= min_us=50 min_us=0 sample_hz=997 sample_hz=$SAMPLE_HZ \
		sample_event=cpu-clock,page-faults sample_event= functions=vfs_read,schedule_timeout \
		functions=plant_run functions= max_stacks=16 max_stacks=512 max_threads=16 max_threads=256
	echo "${PICKED#*=}" >"$PARAMETERS/${PICKED%=*}"
}

pest_readers() {
	# shellcheck disable=SC2086 # a list
	pick $TABLES
	cat "$KSTALL/$PICKED"
}

# What the tool does: lease a window, and take copies of user stacks.
pest_session() {
	workload session "$KSTALL" 2000
}

pest_freezes() {
	pick 0 0 1
	echo "$PICKED" >$PARAMETERS/freeze
}

pest_frozen() {
	workload poller "$KSTALL/frozen" 20 && cat "$KSTALL/path"
}

# What watch and top do.
pest_listeners() {
	pick alarms totals
	workload listener "$KSTALL" "$PICKED" 5000
}

pest_test_module() {
	rmmod kstall_test && modprobe kstall_test
}

# Small tables keep a round short.
load_module() {
	insmod "$MODULE" max_threads=256 max_stacks=512 sample_hz=$SAMPLE_HZ "$@"
}

# Nearly always refused, while the others are at work.
pest_rmmod() {
	! rmmod kstall || load_module
}

# Whatever came before, the module still gives a right answer.
assert_still_right() {
	local name

	echo 0 >"$EVENTS/enable"
	setting collect none
	for name in pids cgroup functions; do
		setting $name ""
	done
	setting min_us 0
	setting freeze_us 0
	setting max_threads 1024
	record offcpu workload sleeper 1 200000
	assert_near "a sleep afterwards" "$(threads sleep comm sleeper)" "$(truth sleep_us)" 10
	assert_consistent
}
