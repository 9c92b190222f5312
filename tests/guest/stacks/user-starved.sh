# SPDX-License-Identifier: GPL-2.0
# No copy of a stack is lost while the unwinder gets no CPU.
# machine: tight
# needs: tool

# A target with one file keeps its parser.
mkfifo go
sh -c 'read -r _ <go; /bin/usleep 500000; : >opened; while :; do /bin/usleep 1000; done' &
sh -c "renice -n 19 -p \$\$; exec kstall record -o run --collect offcpu,user -p $!" 2>notes &
wait_until grep -qs tracing notes
echo >go
# Another parser checks that file first.
wait_until test -e opened
# This busy loop keeps the parser from finishing its first request before it is stopped.
until parser=$(pidof kstall-parser); do :; done
kill -STOP "$parser"

# The tool has waited for 5 MiB of copies. As many again are more than the module's ring holds.
taken=$(status user_copies)
until [ $(($(status user_copies) + $(status lost_user_copies))) -ge $((2 * taken)) ]; do
	usleep 50000
done
kill -CONT "$parser"
wait_until grep -q '^State:.S' "/proc/$parser/status"
assert_eq "the parser's niceness" "$(cut -d ' ' -f 19 "/proc/$parser/stat")" 19
kill -INT $!
wait $!
assert_eq lost_user_copies "$(value lost_user_copies run)" 0
