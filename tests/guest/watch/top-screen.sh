# SPDX-License-Identifier: GPL-2.0
# On a terminal top sorts its rows, follows the size and NO_COLOR, and gives a row's verdict.
# needs: tool
# timeout: 150
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/watch.sh

export LANG=C.UTF-8 SHELL=/bin/sh
mkdir -p /dev/pts
mount -t devpts none /dev/pts
trap 'tmux kill-server; wait_until umount /dev/pts 2>/dev/null' EXIT

await() {
	for _ in $(seq 40); do
		tmux capture-pane -p >screen
		! grep -Eq -- "$1" screen || break
		usleep 250000
	done
	assert_grep "$1" screen
}

is_coloured() {
	tmux capture-pane -ep | grep -Eq '\[3[1-7]m'
}

start_workload scene mutex,pipe_write stop 10000000 server
tmux new-session -d -x 100 -y 20 'kstall top; echo "status $?"; NO_COLOR=1 kstall top; sleep 1000'
await CAUSES
go
await ' victim .* k{16}  mutex (99|100)\.'
cat screen
assert_eq "the first rows" "$(sed -n 3,5p screen | awk '{ print $2 }' | sort | xargs)" "culprit middle1 victim"
is_coloured || fail "it has no colours"

tmux send-keys p
await ' PROCESS '
tmux send-keys Up
for _ in 1 2 3; do
	tmux send-keys Enter
	await '^Over the last'
	! grep -q 'victim waited' screen || break
	tmux send-keys Down
	await 'q CPU queue'
done
cat screen
assert_grep 'victim waited .* for a mutex\. middle1 held it, blocked on a full pipe' screen

tmux resize-window -x 60 -y 12
await '^Up and Down.{40,}\.\.$'
cat screen
assert_eq "the last line" "$(grep -n '^Up and Down' screen | cut -d: -f1)" 12

tmux send-keys q
await ' THREAD '
await ' victim .* k{10}'
! is_coloured || fail "it has colours"
tmux send-keys q
await '^status 0'
wait_until is_idle
