# SPDX-License-Identifier: GPL-2.0
# --span explains the one slow query of PostgreSQL, among quick ones.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 900

. /tests/lib/servers.sh
. /tests/lib/watch.sh

prepare_servers 100 ^has_journal
start_postgres
one_slow_query 0.08 # so that nothing is still to be read from the host
server=$(head -n 1 /mnt/postgres/postmaster.pid)

for span in query postgresql:query__start,postgresql:query__done; do
	start_watch --over 50ms --span $span -p "$server" --json
	one_slow_query 0.08
	stop_watch
	assert_eq "the slow queries" "$(reported 'map(.comm)')" '["postgres"]'
	assert_near "its time" "$(reported '.[0].total_ns / 1000 | floor')" 81000 3
	assert_near "its wait" "$(reported '.[0].verdict.total_ns / 1000 | floor')" 80000 3
done
stop_server
