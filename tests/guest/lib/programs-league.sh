# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Scenes on real programs.  Each runs once beforehand, so that all has been read from the host.

. /tests/lib/verdict.sh
. /tests/lib/servers.sh

builds_league() {
	cat >Makefile <<-'END'
		all: a b c d late
		late: a
		a b c d late: ; @workload spinner 200 >/dev/null
		b: $(SLOW)
		slow: ; @/usr/bin/sleep 2
	END
	/usr/bin/make -s -j4 SLOW=slow
	as_command /usr/bin/make -s -j4 SLOW=slow
	assert_verdict 'sleep timer' 2000000
	as_command /usr/bin/make -s -j4
	assert_healthy spinner

	head -c 2000000 /dev/urandom >noise
	/usr/bin/cat Makefile Makefile | /usr/bin/gzip -9 | /usr/bin/wc -c
	as_command sh -c '/usr/bin/cat noise noise | /usr/bin/gzip -9 | /usr/bin/wc -c'
	assert_healthy gzip
}

# paced COUNT COMMAND...
paced() {
	for _ in $(seq "$1"); do
		(shift && "$@") >/dev/null
		usleep 30000
	done
}

# watching_server COMMAND...: sets GROWTH to the throttled time.
watching_server() {
	GROWTH=$(cgroup_stat server cpu.stat throttled_usec)
	watching --cgroup server "$@"
	GROWTH=$(($(cgroup_stat server cpu.stat throttled_usec) - GROWTH))
}

redis_info() {
	redis-cli info "$1" | tr -d '\r' | sed -n "s/^$2://p"
}

saved() {
	[ "$(redis_info persistence rdb_bgsave_in_progress)" = 0 ]
}

save_under_load() {
	redis-cli -r 50 -i 0.005 ping >/dev/null
	redis-cli bgsave
	wait_until saved
}

redis_league() {
	serve redis-server --dir /mnt --appendonly yes --appendfsync always --save ''
	wait_until redis-cli ping
	redis-cli -r 2 incr written
	redis-cli eval 'for i = 1, 1000 do end' 0

	watching_server paced 10 redis-cli get written
	assert_healthy
	watching_server redis-cli -r 10 incr written
	assert_eq "the root" "$(verdict '"\(.healthy) \(.cause) \(.object) \(.victim_comm)"')" \
		"false disk nullb0 redis-server"
	echo '5000 100000' >"$CGROUPS/server/cpu.max"
	watching_server then_lift server redis-cli eval 'for i = 1, 3000000 do end' 0
	assert_verdict 'redis-server quota /server' "$GROWTH"

	redis-cli config set appendonly no
	redis-cli setrange large 500000000 x
	watching -p "$(redis_info server process_id)" save_under_load
	assert_verdict 'redis-server work fork'
	# Its length comes from the samples.
	assert_near "the fork" "$(verdict '.total_ns / 1000 | floor')" "$(redis_info stats latest_fork_usec)" 20
	stop_server
}

nginx_league() {
	start_nginx
	fetch direct/page
	watching_server paced 10 fetch page
	assert_healthy
	watching_server paced 3 fetch direct/page
	assert_verdict 'nginx disk nullb0'
	stop_server
}

lock_and_nap() {
	psql -c 'begin; lock table t; select pg_sleep(4); commit' >/dev/null &
	wait_until is_napping
}

is_napping() {
	[ "$(psql -At -c "select count(*) from pg_stat_activity where wait_event = 'PgSleep'")" = 1 ]
}

postgres_league() {
	start_postgres
	psql -c 'create table t (i int); insert into t values (1)' -c 'select * from t' -c checkpoint
	is_napping || true
	watching_server paced 5 psql -c 'select * from t'
	assert_healthy
	watching_server paced 5 psql -c 'insert into t values (1)'
	assert_eq "the root" "$(verdict '"\(.healthy) \(.cause) \(.object) \(.victim_comm)"')" \
		"false disk nullb0 postgres"
	lock_and_nap
	as_command psql -c 'select * from t'
	assert_verdict 'postgres poll'
	assert_eq "who waited for it" "$(jq -r '[.path.steps[0].via[].comm] | join(" ")' json)" "psql postgres"
	stop_server
}

programs_league() {
	start_league
	builds_league
	prepare_servers 10000 has_journal
	redis_league
	nginx_league
	postgres_league
}
