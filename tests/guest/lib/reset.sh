# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Undo what a case did, once its processes have been killed.  Fails if the
# machine is not fit for another case.

. /tests/lib/case.sh

user_processes_gone() {
	local exe

	for exe in /proc/[0-9]*/exe; do
		case $exe in
		/proc/1/exe | "/proc/$$/exe") ;;
		*) [ ! -e "$exe" ] || return 1 ;;
		esac
	done
}

# clear_events DIR: the top of tracefs, or an instance.
clear_events() {
	local trigger line

	for trigger in "$1"/events/kstall/*/trigger; do
		[ -e "$trigger" ] || continue
		while read -r line && [ "${line#\#}" = "$line" ]; do
			echo "!${line% \[*\]*}"
		done <"$trigger" >/run/triggers
		while read -r line; do
			echo "$line" >>"$trigger"
		done </run/triggers
	done
	: >"$1/set_event"
}

unload() {
	[ ! -d "/sys/module/$1" ] || rmmod "$1" 2>/dev/null
}

unmount() {
	awk '$2 ~ "^/(mnt|tmp|usr)" { print $2 }' /proc/mounts | tac | xargs -r umount 2>/dev/null
}

wait_until user_processes_gone

for instance in "$TRACING"/instances/*/; do
	[ -d "$instance" ] || continue
	clear_events "$instance"
	rmdir "$instance"
done
clear_events "$TRACING"
: >"$TRACING/trace"
[ ! -d "$KSTALL" ] || echo none >"$KSTALL/collect"
wait_until unload kstall
wait_until unload kstall_test

# A dying thread gives up its program before its cgroup and its directory.
wait_until find /sys/fs -path '/sys/fs/cgroup/*' -depth -type d -exec rmdir {} +
wait_until unmount
wait_until unload null_blk
