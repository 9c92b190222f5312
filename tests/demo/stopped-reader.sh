# SPDX-License-Identifier: GPL-2.0
# A log's reader is stopped, its writer blocks with a mutex held, and a third process wants that mutex.
set -eu

. /root/show.sh

cat >/bin/slow-request <<'END'
#!/bin/sh
NAMES='victim writer logger' exec workload scene mutex,pipe_write stop 550 command >/dev/null
END
chmod +x /bin/slow-request

cd /out
show "kstall why -o stopped-reader.kstall -- slow-request | tee stopped-reader.txt"
show "kstall whatif stopped-reader.kstall"
show "kstall report stopped-reader.kstall --view path"
