# SPDX-License-Identifier: GPL-2.0
# Whole user stacks for Debian's own programs: how many, and what they cost beside perf's.
. /root/lib/compare.sh
. /root/lib/work.sh

# Before exec has finished, and once exit has let go of its memory, a process has no user stack.
NO_PROGRAM='(entry_SYSCALL|asm_|ret_from_fork)'
FIO="fio --name=bench --filename=/dev/nullb0 --direct=1 --rw=randread --thread --numjobs=4"

# reach KIND COMM
reach() {
	local all bare cut

	kstall flame run.kstall --kind "$1" --folded >folded 2>log
	all=$(folded_sum folded "^$2;")
	bare=$(folded_sum folded "^$2;$NO_PROGRAM")
	cut=$(folded_sum folded "^$2;\[(truncated|unmapped|lost)")
	echo "$(percent $((all - bare - cut)) $((all - bare))) ($(percent "$bare" "$all") has no program)"
}

# print_reach COMM WHEN
print_reach() {
	echo "$1, $2: whole stacks for $(reach offcpu "$1") of off-CPU and $(reach oncpu "$1") of on-CPU time"
	echo "Copies of stacks: $(value user_copies run.kstall) taken, $(value lost_user_copies run.kstall) lost"
}

# watch COMM PIDS: while they are at work.
watch() {
	time -f %M -o peak kstall record -o run.kstall -d 1.5 -p "$2" >log 2>&1
	echo
	print_reach "$1" "at work"
	echo "Peak memory of the tool: $(($(cat peak) / 1024)) MB"
}

# compare_unwinders COMM COMMAND...
compare_unwinders() {
	local comm="$1" bare ours peer

	shift
	bare=$(spent "$@")
	ours=$(spent kstall record -o run.kstall -- "$@")
	print_reach "$comm" "from start to exit"
	peer=$(spent perf record -e sched:sched_switch --call-graph dwarf -o perf.data -- "$@")
	heading "Added to its $bare million instructions"
	print_ratio "million instructions" $((ours - bare)) "perf dwarf" $((peer - bare))
	print_ratio "file, KB" $(($(wc -c <run.kstall) / 1024)) "perf dwarf" $(($(wc -c <perf.data) / 1024))
	rm perf.data
}

# The clock leaps while the guest waits for the host, so a first run reads the files.
# shellcheck disable=SC2086 # a command
compare_on_fio() {
	make_disk 200
	spent kstall record -o run.kstall -- $FIO --number_ios=100 >/dev/null
	$FIO --time_based --runtime=1h >/dev/null &
	wait_until sh -c "grep -qs blkdev_read_iter /proc/$!/task/*/stack"
	watch fio $!
	kill $!
	wait $! || true
	compare_unwinders fio $FIO --number_ios=2000
	rmmod null_blk
}

compare_on_postgres() {
	prepare_postgres
	serve -t 10
	spent kstall record -o run.kstall -- su nobody -c "sh /tmp/serve" >/dev/null

	serve -t 1000000
	su nobody -c "sh /tmp/serve" >/dev/null 2>&1 &
	wait_until sh -c "ps | grep -q '[U]PDATE'"
	watch postgres "$(pidof postgres | tr ' ' ,)"
	touch enough
	kill "$(pidof pgbench)"
	wait

	serve -t 250
	compare_unwinders postgres su nobody -c "sh /tmp/serve"
	rm -r db
}

spent perf version >/dev/null
compare_on_fio
compare_on_postgres
