# SPDX-License-Identifier: GPL-2.0
# --span explains the one slow query of PostgreSQL, among quick ones.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 900

. /tests/lib/servers.sh
. /tests/lib/watch.sh

prepare_servers 100 ^has_journal
start_postgres
echo 'select 1;' >quick.sql
echo 'select pg_sleep(0.08);' >slow.sql
bench() {
	pgbench -n -f quick.sql -t 100 >/dev/null
	pgbench -n -f slow.sql -t 1 >/dev/null
}
bench # so that nothing is still to be read from the host
server=$(head -n 1 /mnt/postgres/postmaster.pid)

for span in query postgresql:query__start,postgresql:query__done; do
	start_watch --over 50ms --span $span -p "$server" --json
	bench
	stop_watch
	assert_eq "the slow queries" "$(reported 'map(.comm)')" '["postgres"]'
	assert_near "its time" "$(reported '.[0].total_ns / 1000 | floor')" 81000 3
	assert_near "its wait" "$(reported '.[0].verdict.total_ns / 1000 | floor')" 80000 3
done
stop_server
