# SPDX-License-Identifier: GPL-2.0
# redis, nginx and PostgreSQL have no stall at rest, and show the limit that they are put under.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1500

. /tests/lib/causes.sh
. /tests/lib/tool.sh

PATH=$PATH:/usr/lib/postgresql/15/bin
SERVER=$CGROUPS/server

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
	echo 1 >"$SERVER/cgroup.kill"
	wait
}

serve() {
	in_cgroup server/below "$@" >log 2>&1 &
}

chmod 1777 /tmp
chmod 755 /
chmod 666 /dev/null /dev/urandom
mkdir -p /dev/shm
chmod 1777 /dev/shm
ip link set lo up
make_disk 100
mkfs.ext4 -q -O ^has_journal -E nodiscard /dev/nullb0 256M
mount -t ext4 /dev/nullb0 /mnt
chmod 1777 /mnt
limit server cpu max max
limit server memory high max
limit server io max "$(cat /sys/block/nullb0/dev) riops=max"

redis_work() { redis-cli eval 'for i = 1, 1000000 do end' 0; }
redis_write() { redis-cli -r 8 incr written; }
redis_grow() { redis-cli setrange "large$1" 2000000 x; }
serve redis-server --dir /mnt --appendonly yes --appendfsync always --save ''
wait_until redis-cli ping
check redis_work redis_write redis_grow

cat >nginx.conf <<'END'
daemon off; user root; pid /tmp/nginx.pid; error_log /dev/null; events {}
http {
	access_log off; client_body_temp_path /tmp; proxy_temp_path /tmp; fastcgi_temp_path /tmp;
	uwsgi_temp_path /tmp; scgi_temp_path /tmp;
	server {
		listen 127.0.0.1:80; root /mnt;
		location /zipped { alias /mnt/; gzip on; gzip_types *; gzip_comp_level 9; }
		location /direct { alias /mnt/; directio 4k; }
		location /large1 { alias /mnt/; output_buffers 1 64k; }
		location /large2 { alias /mnt/; output_buffers 1 2m; }
	}
}
END
head -c 262144 /dev/urandom >/mnt/page
head -c 2097152 /dev/zero >/mnt/large
sync
fetch() { wget -q -O /dev/null --header 'Accept-Encoding: gzip' "http://127.0.0.1/$1"; }
nginx_work() { fetch zipped/page; }
nginx_write() { fetch direct/page; }
nginx_grow() { fetch "large$1/large"; }
serve nginx -e /dev/null -c /tmp/nginx.conf
wait_until fetch page
check nginx_work nginx_write nginx_grow

export PGHOST=/tmp PGUSER=nobody PGDATABASE=postgres
as_nobody env TZ=UTC initdb --no-sync --locale=C /mnt/postgres >/dev/null
# A cached file is written back in the name of the cgroup that first dirtied it.
umount /mnt
mount -t ext4 /dev/nullb0 /mnt
postgres_work() { psql -c 'select count(*) from generate_series(1, 30000)'; }
postgres_write() { yes 'create table t (i int); drop table t;' | head -n 10 | psql; }
postgres_grow() { psql -c "select length(repeat('x', 100000 * $1 * $1))"; }
serve /usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups \
	postgres -D /mnt/postgres -k /tmp -c listen_addresses= -c shared_buffers=4MB
wait_until pg_isready -q
check postgres_work postgres_write postgres_grow
