# SPDX-License-Identifier: GPL-2.0
# query finds a planted 50 ms query in PostgreSQL, under pgbench, and in MariaDB.
# needs: tool slow
# kernels: 6.12-amd64
# timeout: 900

. /tests/lib/hist.sh
. /tests/lib/tool.sh

PATH=$PATH:/usr/lib/postgresql/15/bin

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

chmod 1777 /tmp
chmod 755 /
mkdir -p /dev/shm
chmod 1777 /dev/shm
chmod 666 /dev/null /dev/urandom
export PGHOST=/tmp PGUSER=nobody PGDATABASE=postgres
as_nobody env TZ=UTC initdb --no-sync --locale=C postgres >/dev/null
as_nobody postgres -D postgres -k /tmp -c listen_addresses= -c fsync=off -c autovacuum=off &
wait_until pg_isready -q
echo 'select 1;' >quick.sql
echo 'select pg_sleep(0.05);' >slow.sql
bench() {
	pgbench -n -f quick.sql -t 100 >/dev/null
	pgbench -n -f slow.sql -t 1 >/dev/null
}
bench # so that nothing is still to be read from the host
watch_server "$(head -n 1 postgres/postmaster.pid)" bench
assert_eq "PostgreSQL's queries" "$(json .count)" 101
assert_planted PostgreSQL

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
