# SPDX-License-Identifier: GPL-2.0
# As real.sh, for servers that need more memory.
. /root/lib/compare.sh
. /root/lib/work.sh

run_redis() {
	sh redis.sh
}

run_postgres() {
	su nobody -c "sh /tmp/serve"
}

prepare_redis 5000
prepare_postgres
serve -t 10
run_postgres >log
serve -t 100
compare_metered redis postgres
