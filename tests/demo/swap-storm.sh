# SPDX-License-Identifier: GPL-2.0
# 32 processes overcommit memory, write every 16 bytes, and nap after each megabyte.
set -eu

. /root/show.sh

show_progress() {
	while sleep 5; do
		awk '{ mb[$1] = $2 / 256 } END {
			printf "  %d MB in memory, %d MB swapped out, %d MB back in\n",
				mb["nr_anon_pages"], mb["pswpout"], mb["pswpin"] }' /proc/vmstat
	done
}

printf '#!/bin/sh\nexec workload storm 32 32 3 >/dev/null\n' >/bin/swap-storm
chmod +x /bin/swap-storm

show "cd $EVENTS"
show "echo 'hist:keys=comm,reason:vals=us:sort=us.descending' > offcpu/trigger"
show_progress &
show "kstall why -o /out/swap-storm.kstall -- swap-storm > /out/swap-storm.txt"
kill $!
show "cat offcpu/hist | grep -E ' (storm|kswapd0) ' | tr -s ' '"
show "cat /out/swap-storm.txt"
show "kstall flame /out/swap-storm.kstall --kind offcpu -o /out/swap-storm.svg"

# That recording has only the command's threads; a shorter storm, system-wide, adds kswapd.
show "cd $KSTALL"
show "echo offwake > collect; workload storm 8 100 1 > /dev/null; echo none > collect"
show "grep '^kswapd0;' offwake | kstall flame - --title 'Who wakes kswapd0' -o /out/kswapd-wakers.svg"
