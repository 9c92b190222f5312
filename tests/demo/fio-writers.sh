# SPDX-License-Identifier: GPL-2.0
# Four fio threads write to one ext4 file, and queue for its inode's lock.
set -eu

. /root/show.sh
. /tests/lib/locks.sh

prepare_fio_writers
echo number_ios=400 >>writers.fio
fio writers.fio >/dev/null &
# Until then, fio only waits for the host to deliver its files.
wait_until sh -c "grep -qs ext4_buffered_write_iter /proc/$!/task/*/stack"

show "cd $KSTALL"
show "echo $! > pids; echo all,timeline > collect; sleep 1; echo none > collect"
show "cat snapshot > /out/fio-writers.kstall"
wait
cd /out
show "kstall report fio-writers.kstall | tee fio-writers.txt"
show "kstall report fio-writers.kstall --view locks | tee -a fio-writers.txt"
show "kstall flame fio-writers.kstall --kind offwake --hide sleep,futex -o fio-writers.svg"
