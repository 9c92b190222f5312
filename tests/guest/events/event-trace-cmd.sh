# SPDX-License-Identifier: GPL-2.0
# trace-cmd records the events and decodes them.
# needs: programs

trace-cmd start -B recording -e kstall:offcpu -f 'comm == "sleeper"'
workload sleeper 5 20000
# The names of the kernel's functions take long to copy, and are not needed.
mount --bind /dev/null /proc/kallsyms
trap 'umount /proc/kallsyms' EXIT
trace-cmd extract -B recording -o trace.dat
trace-cmd report -i trace.dat >events
assert_eq "sleeps of 20 ms" "$(grep reason=sleep events | grep -Ec ' us=20[01]..\b')" 5
