# SPDX-License-Identifier: GPL-2.0
# The unwinder has no privileges, its crash costs no recording, and it dies with the tool.
# machine: tight
# needs: tool

. /tests/lib/user.sh

parser() {
	pidof kstall-parser
}

no_parser() {
	! grep -qs '(kstall-parser) [^Z]' /proc/[0-9]*/stat
}

# shellcheck disable=SC2016 # the target's
WORK='for i in $(seq 50); do /bin/usleep 1000; done'

work() {
	echo "$WORK; : >worked" >&3
	wait_until test -e worked
	rm worked
}

# Only root can reach the program and its debug file.
mkdir -m 700 private
cp /programs/stripped /programs/stripped.debug private
chmod 700 private/*
cp /programs/pie later

# Each new file of the target gets a new parser, so the commands that look at it are not the target's.
mkfifo orders
sh <orders >/dev/null &
exec 3>orders
kstall record -o run --collect offcpu,user -p $! 2>notes 3>&- &
wait_until grep -q tracing notes
echo 'usleep 1000; private/stripped plain' >&3
work
usleep 500000
no_parser || fail "it unwinds during the run, though there is room for the copies"
until parser; do
	work
done
assert_grep '^Uid:(.65534){4}$' "/proc/$(parser)/status"
assert_grep '^CapPrm:.0+$' "/proc/$(parser)/status"
find "/proc/$(parser)/fd" -type l -exec readlink {} \; >open
assert_grep '^pipe:' open
assert_no_grep 'session|perf_event|/notes|/dev/(tty|console|vport|hvc)' open
kill -SEGV "$(parser)"
until grep -q 'its parser crashed' notes; do
	work
done
echo './later plain' >&3
exec 3>&-
wait $!
assert_eq lost_user_copies "$(value lost_user_copies run)" 0
rm -r private
fold offcpu
assert_nap stripped "$ROOT;main;outer;inner;nap"
assert_nap later "$ROOT;main;outer;inner;nap"

kstall record -o run --collect offcpu,user 2>notes &
until parser; do
	sh -c "$WORK"
done
kill -STOP "$(parser)"
kill -KILL $!
wait_until no_parser
