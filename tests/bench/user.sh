# SPDX-License-Identifier: GPL-2.0
# Whole user stacks for Debian's own programs: how many, and what they cost beside perf's.
. /root/lib/compare.sh

POSTGRES=/usr/lib/postgresql/15/bin
ROOT_FRAME=';(start_thread|_*clone3?|__libc_start_main[^;]*);'

# What all tasks have run, the tracer and kernel workers included.
instructions() {
	awk '$1 == "cpu0" { print $8 }' /proc/schedstat
}

# spent COMMAND...: in millions of instructions.
spent() {
	local before

	before=$(instructions)
	"$@" >log 2>&1 || fail "'$*' failed: $(cat log)"
	echo $((($(instructions) - before) / 1000000))
}

# reach KIND COMM
reach() {
	kstall flame run.kstall --kind "$1" --folded >folded 2>log
	percent "$(folded_sum folded "^$2(;.*)?$ROOT_FRAME")" "$(folded_sum folded "^$2;")"
}

# compare_unwinders COMM COMMAND...
compare_unwinders() {
	local comm="$1" bare ours peer

	shift
	# The first run reads the programs from the host.
	spent "$@" >/dev/null
	ours=$(spent time -f %M -o peak kstall record -o run.kstall -- "$@")
	echo
	echo "$comm: whole stacks for $(reach offcpu "$comm") of off-CPU and $(reach oncpu "$comm") of on-CPU time"
	echo "Peak memory of the tool or the command: $(($(cat peak) / 1024)) MB"

	bare=$(spent "$@")
	peer=$(spent perf record -e sched:sched_switch --call-graph dwarf -o perf.data -- "$@")
	heading "Added to its $bare million instructions"
	print_ratio "million instructions" $((ours - bare)) "perf dwarf" $((peer - bare))
	print_ratio "file, KB" $(($(wc -c <run.kstall) / 1024)) "perf dwarf" $(($(wc -c <perf.data) / 1024))
	rm perf.data
}

compare_on_fio() {
	make_disk 200
	compare_unwinders fio fio --name=bench --filename=/dev/nullb0 --direct=1 --rw=randread \
		--ioengine=psync --thread --numjobs=4 --number_ios=2000
	rmmod null_blk
}

compare_on_postgres() {
	mkdir -p /dev/shm db
	chmod 1777 /dev/shm db
	mv /root/data db
	chown -R nobody db
	echo 'update t set n = n + 1 where id = 1 + :client_id % 2; select sum(n) from t;' >db/work.sql
	cat >serve <<-EOT
		set -e
		cd /tmp/db
		export PGHOST=/tmp/db PGDATABASE=postgres PGUSER=bench
		$POSTGRES/pg_ctl -s -D data -l log start \\
			-o "-k /tmp/db -h '' -c shared_buffers=4MB -c timezone=UTC0 -c log_timezone=UTC0"
		$POSTGRES/pgbench -n -f work.sql -c 4 -t 100
		$POSTGRES/pg_ctl -s -D data stop
	EOT
	compare_unwinders postgres su nobody -c "sh /tmp/serve"
	rm -r db
}

spent kstall record -o run.kstall -- true >/dev/null
spent perf version >/dev/null
compare_on_fio
compare_on_postgres
