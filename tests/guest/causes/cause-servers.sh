# SPDX-License-Identifier: GPL-2.0
# redis, nginx and PostgreSQL have no stall at rest, and show the limit that they are put under.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1500

. /tests/lib/servers.sh

# watch COMMAND...: the server's causes in the first two seconds of it go to ./json.  Sets CLIENT.
watch() {
	local tool

	kstall why --collect causes --cgroup server --json >json &
	tool=$!
	wait_until window_is open
	"$@" >/dev/null &
	CLIENT=$!
	sleep 2
	kill -INT $tool
	wait $tool
	jq -r '.causes[:4][] | [.class, .cause, .object, .total_ns] | @tsv' json
}

# assert_limit CAUSE FILE VALUE NO-VALUE COMMAND...: under that limit, it is the largest stall.
assert_limit() {
	local cause="$1" file="$SERVER/$2" none="$4"

	echo "$3" >"$file"
	shift 4
	watch "$@"
	echo "$none" >"$file"
	wait "$CLIENT"
	assert_eq "the largest stall" "$(jq -r '.causes[0] | "\(.cause) \(.object)"' json)" "$cause /server"
}

# check WORK WRITE GROW: commands that make the server use its CPU, its disk and its memory.
check() {
	local disk

	disk=$(cat /sys/block/nullb0/dev)
	"$1" >/dev/null && "$2" >/dev/null && "$3" 1 >/dev/null # so that all has been read from the host
	sleep 2
	watch true
	assert_le "stalled us in 2 s at rest" "$(jq '.stalled.total_ns / 1000 | floor' json)" 4000
	assert_limit quota cpu.max '1000 100000' max "$1"
	assert_limit io_limit io.max "$disk riops=4 wiops=4" "$disk riops=max wiops=max" "$2"
	echo 1G >"$SERVER/memory.reclaim" || true
	assert_limit memory_high memory.high $(($(cgroup_stat server memory.stat anon) + $(cgroup_stat server memory.stat kernel) + $(cgroup_stat server memory.stat shmem))) max "$3" 2
	stop_server
}

prepare_servers 100 ^has_journal

redis_work() { redis-cli eval 'for i = 1, 1000000 do end' 0; }
redis_write() { redis-cli -r 8 incr written; }
redis_grow() { redis-cli setrange "large$1" 2000000 x; }
serve redis-server --dir /mnt --appendonly yes --appendfsync always --save ''
wait_until redis-cli ping
check redis_work redis_write redis_grow

nginx_work() { fetch zipped/page; }
nginx_write() { fetch direct/page; }
nginx_grow() { fetch "large$1/large"; }
start_nginx
check nginx_work nginx_write nginx_grow

postgres_work() { psql -c 'select count(*) from generate_series(1, 30000)'; }
postgres_write() { yes 'create table t (i int); drop table t;' | head -n 10 | psql; }
postgres_grow() { psql -c "select length(repeat('x', 100000 * $1 * $1))"; }
start_postgres
check postgres_work postgres_write postgres_grow
