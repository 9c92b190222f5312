# SPDX-License-Identifier: GPL-2.0
# Touching fresh pages is cpu_fault with "faults", and cpu without.

record threads,faults workload toucher 64
# The exception's entry and exit lie outside of what the kernel lets us time.
assert_between cpu_fault "$(threads cpu_fault comm toucher)" \
	$(($(truth cpu_us) * 70 / 100)) $(($(truth cpu_us) * 102 / 100))
assert_consistent

record threads,faults workload spinner 50
allow_for_checkers 900 # the faults of its exec
assert_le "a spinner's cpu_fault" "$(threads cpu_fault comm spinner)" 1000

allow_for_checkers 0
record threads workload toucher 16
assert_eq "cpu_fault without faults" "$(threads cpu_fault)" 0
assert_ge cpu "$(threads cpu comm toucher)" "$(truth cpu_us)"
