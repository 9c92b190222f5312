# SPDX-License-Identifier: GPL-2.0
# User probes reach only the target, let its exceptions through, and go when the tool is killed.
# needs: tool
# kernels: 6.1-amd64 6.12-amd64 latest-amd64

. /tests/lib/hist.sh

# says FILE WORD: in its latest round.
says() {
	[ "$(tail -n 1 "$1")" = "$2" ]
}

/programs/thrower 100000 >bystander &
bystander=$!
wait_until says bystander clean
hist func /programs/thrower:risky --linear 5ms -- /programs/thrower 10
assert_eq "the calls that returned" "$(json "$BUCKET_LIST")" '[[10000,14999,5]]'
assert_eq "those that threw" "$(json .unreturned)" 5
assert_eq "the target's probed rounds" "$(grep -c '^probed' truth)" 10
hist func /programs/thrower:delegate --linear 5ms -- /programs/thrower 4
assert_eq "calls that end in a library" "$(json "$BUCKET_LIST")" '[[5000,9999,4]]'

/programs/thrower 100000 >target &
target=$!
wait_until says target clean
kstall hist func /programs/thrower:risky -p $target &
wait_until says target probed
wait_until is_counting $!
kill -KILL $!
wait_until says target clean
assert_nothing_left
assert_no_grep probed bystander

# Without a target, and in a script, every process is probed, and lives.
hist func /programs/thrower:risky -d 0.3
assert_ge "the calls of both" "$(json .count)" 15
kstall hist func /programs/thrower:risky -d 0.3 --print >script
sh -e script >saved
hist --from saved
assert_ge "the same by a script" "$(json .count)" 15
kstall hist func /programs/thrower:risky -d 100 --print >script
wait_until says target clean
setsid sh script >saved &
wait_until pidof sleep
kill -TERM -$!
assert_nothing_left
kill $bystander $target
