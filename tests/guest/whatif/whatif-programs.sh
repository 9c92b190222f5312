# SPDX-License-Identifier: GPL-2.0
# Predictions for a build with one slow job, and for PostgreSQL with and without fsync.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1800

. /tests/lib/whatif.sh
. /tests/lib/servers.sh

cat >Makefile <<-'END'
	all: a b c d e f late
	late: a
	a b c d e f late: ; @workload spinner 100 >/dev/null
	b: slow
	slow: ; @workload sleeper 1 $(SLOW) >/dev/null
END
build() {
	echo "/usr/bin/make -s -j4 SLOW=$1"
}
take before "$(build 1)" # so that nothing is still to be read from the host
comes_true 10 "$(build 2000000)" "$(build 1)" --remove comm=sleeper,cause=timer
comes_true 10 "$(build 2000000)" "$(build 1000000)" --remove comm=sleeper --by 50

prepare_servers 5000 has_journal
start_postgres
psql -qc 'create table t (i int)'
echo 'insert into t select generate_series(1, 500);' >insert.sql
bench='pgbench -n -f insert.sql -t 100'
$bench >/dev/null
take before "$bench"
export RECORDED="$bench"
psql -qc 'alter system set fsync = off' -c 'select pg_reload_conf()' >/dev/null
comes_true 10 "$bench" "$bench" --remove function=vfs_fsync_range,function=ext4_sync_file
stop_server
