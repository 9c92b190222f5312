# SPDX-License-Identifier: GPL-2.0
# perf records the events, and holds the module while it does.
# needs: programs

perf record -q --no-buildid --no-bpf-event --synth=no -a -o perf.data -e kstall:offcpu -- \
	sh -c 'workload sleeper 5 20000 && ! rmmod kstall'
perf script -i perf.data -F trace >events
assert_eq "sleeps of 20 ms" \
	"$(grep 'comm=sleeper ' events | grep reason=sleep | grep -Ec ' us=20[01]..\b')" 5
wait_until is_idle

assert_fails perf record -q --no-buildid --no-bpf-event --synth=no -a -o perf.data -e kstall:fault true
assert_grep "^last_error: perf can't record the fault event" "$KSTALL/status"
