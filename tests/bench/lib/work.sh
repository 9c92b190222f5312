# SPDX-License-Identifier: GPL-2.0
# Real programs to measure on. Each gets a script that runs it.

POSTGRES=/usr/lib/postgresql/15/bin

# prepare_build OBJECTS: each takes the compiler and 50 small programs. Those are busybox's, since a
# program from the host waits for it some 40 times.
prepare_build() {
	mkdir project
	for i in $(seq "$1"); do
		printf '#include <stdio.h>\nint f%d(int n) { return printf("%%d", n * %d); }\n' "$i" "$i" \
			>"project/$i.c"
	done
	# shellcheck disable=SC2016 # make's variables
	printf '%s\n' 'all: $(patsubst %.c,%.o,$(wildcard *.c))' '%.o: %.c' \
		'	for i in `seq 25`; do /bin/cat $< | /bin/sed s/a/b/ >$@.d; done' \
		'	gcc -O2 -B/usr/bin -c $<' >project/Makefile
	echo 'make -s -B -j4 -C project' >build.sh
}

# prepare_redis REQUESTS
prepare_redis() {
	ip link set lo up
	redis-server --save '' >/dev/null &
	wait_until redis-cli ping >/dev/null 2>&1
	echo "redis-benchmark -q -c 8 -n $(($1 / 2)) -t set,get" >redis.sh
}

prepare_postgres() {
	mkdir -p /dev/shm db
	chmod 1777 /dev/shm db
	mv /root/data db
	chown -R nobody db
	echo 'update t set n = n + 1 where id = 1 + :client_id % 2; select sum(n) from t;' >db/work.sql
}

# serve PGBENCH-OPTION...: write a script that starts the server, loads it and stops it.
serve() {
	cat >serve <<-EOT
		set -e
		cd /tmp/db
		export PGHOST=/tmp/db PGDATABASE=postgres PGUSER=bench
		$POSTGRES/pg_ctl -s -D data -l log start \\
			-o "-k /tmp/db -h '' -c shared_buffers=4MB -c timezone=UTC0 -c log_timezone=UTC0"
		$POSTGRES/pgbench -n -f work.sql -c 4 $* || [ -e /tmp/enough ]
		$POSTGRES/pg_ctl -s -D data stop
	EOT
}
