# SPDX-License-Identifier: GPL-2.0
# A waker whose stack was not taken does not get that of an earlier one.
# Later kernels and PREEMPT_RT let the victim run, past a real-time thread, while the window is being opened.
# machine: icount2
# kernels: 6.12-amd64 !rt-amd64

taskset -p 1 $$
echo 1 >"$EVENTS/offcpu/enable"
mkfifo pipe
taskset -c 1 cat pipe >/dev/null &
victim=$!
exec 3>pipe
wait_until is_asleep $victim cat

setting collect offwake
echo >&3
usleep 10000
setting collect none
assert_grep '^cat;.*;--;.*pipe_write' "$KSTALL/offwake"

# Woken by a signal between two windows, it stays behind the hog until the second has opened.
taskset -c 1 workload hog 700 >truth &
wait_until grep -q '^ready:' truth
kill -STOP $victim
record offwake usleep 20000

grep '^cat;' "$KSTALL/offwake" | tee stacks
assert_near "its wait for the CPU" "$(folded_sum stacks '\[runq\];--;\[lost\];sh ')" \
	"$(status window_us)" 1
assert_no_grep pipe_write stacks
