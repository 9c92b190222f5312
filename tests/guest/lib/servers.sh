# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# redis, nginx and PostgreSQL, below the cgroup "server" and with their files on /mnt.

. /tests/lib/causes.sh
. /tests/lib/tool.sh

PATH=/usr/lib/postgresql/15/bin:$PATH
SERVER=$CGROUPS/server

# prepare_servers MICROSECONDS FEATURES: of the disk, and of its ext4.
prepare_servers() {
	chmod 1777 /tmp
	chmod 755 /
	chmod 666 /dev/null /dev/urandom
	mkdir -p /dev/shm
	chmod 1777 /dev/shm
	ip link set lo up
	make_disk "$1"
	mkfs.ext4 -q -O "$2" -E nodiscard,lazy_journal_init=1 /dev/nullb0 256M
	mount -t ext4 /dev/nullb0 /mnt
	chmod 1777 /mnt
	limit server cpu max max
	limit server memory high max
	limit server io max "$(cat /sys/block/nullb0/dev) riops=max"
}

serve() {
	in_cgroup server/below "$@" >log 2>&1 &
	SERVING=$!
}

stop_server() {
	echo 1 >"$SERVER/cgroup.kill"
	wait "$SERVING" || true
	wait_until grep -q 'populated 0' "$SERVER/cgroup.events"
}

fetch() { wget -q -O /dev/null --header 'Accept-Encoding: gzip' "http://127.0.0.1/$1"; }

start_nginx() {
	cat >nginx.conf <<-'END'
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
	serve nginx -e /dev/null -c /tmp/nginx.conf
	wait_until fetch page
}

start_postgres() {
	export PGHOST=/tmp PGUSER=nobody PGDATABASE=postgres
	as_nobody env TZ=UTC initdb --no-sync --locale=C /mnt/postgres >/dev/null
	# A cached file is written back in the name of the cgroup that first dirtied it.
	umount /mnt
	mount -t ext4 /dev/nullb0 /mnt
	serve /usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups \
		postgres -D /mnt/postgres -k /tmp -c listen_addresses= -c shared_buffers=4MB
	wait_until pg_isready -q
}

# one_slow_query SECONDS: after 100 quick ones.
one_slow_query() {
	echo 'select 1;' >quick.sql
	echo "select pg_sleep($1);" >slow.sql
	pgbench -n -f quick.sql -t 100 >/dev/null
	pgbench -n -f slow.sql -t 1 >/dev/null
}
