# SPDX-License-Identifier: GPL-2.0
# query finds a planted 50 ms query in PostgreSQL, under pgbench, and in MariaDB.
# needs: tool slow
# kernels: 6.12-amd64
# timeout: 900

. /tests/lib/hist.sh
. /tests/lib/servers.sh

# watch_server PID COMMAND...
watch_server() {
	local run

	kstall hist query -p "$1" --linear 10ms --json >json &
	run=$!
	shift
	wait_until is_counting $run
	"$@"
	kill -INT $run
	wait $run
}

assert_planted() {
	assert_eq "$1's slow queries" "$(json "$BUCKET_LIST | map(select(.[0] >= 40000))")" \
		'[[50000,59999,1]]'
}

prepare_servers 100 ^has_journal
start_postgres
one_slow_query 0.05 # so that nothing is still to be read from the host
watch_server "$(head -n 1 /mnt/postgres/postmaster.pid)" one_slow_query 0.05
assert_eq "PostgreSQL's queries" "$(json .count)" 101
assert_planted PostgreSQL
stop_server

mkdir maria
mariadbd --no-defaults --user=root --datadir=/tmp/maria --socket=/tmp/maria.sock --skip-networking \
	--skip-grant-tables --skip-innodb --default-storage-engine=MyISAM \
	--aria-pagecache-buffer-size=1M --key-buffer-size=1M 2>maria.log &
server=$!
ask() {
	mariadb --no-defaults --socket=/tmp/maria.sock -e 'select 1; select sleep(0.05); select 2' >/dev/null
}
wait_until test -S maria.sock
ask
watch_server $server ask
assert_eq "MariaDB's queries" "$(json .count)" 3
assert_planted MariaDB
assert_nothing_left
