# SPDX-License-Identifier: GPL-2.0
# Once a run has ended, neither a signal nor a full disk costs its result.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/tool.sh

# It naps, and then sends its parent a signal to end the run. It answers SIGTERM with all the others.
cat >pest <<'EOT'
trap 'usleep 500000; for s in INT TERM HUP QUIT PIPE USR1 ALRM XCPU; do kill -$s $PPID; done
	while kill -INT $PPID; do usleep 1000; done; exit' TERM
workload sleeper 1 200000 >/dev/null
kill -$1 $PPID
while :; do usleep 10000; done
EOT

for signal in INT QUIT; do
	kstall record -o run -- sh pest $signal 2>stderr || fail "record ended with status $?"
	assert_near "the sleep before SIG$signal" "$(thread_us run sleeper sleep)" 200000 1
	rm run
done
kstall stat --json -- sh pest INT >stat.json 2>stderr
assert_ge "stat's time" "$(jq .elapsed_ns stat.json)" 200000000
kstall hist offcpu -o hist.svg -- sh pest INT >stdout 2>stderr
assert_grep '</svg>' hist.svg
rm hist.svg
kstall hist offcpu -o hist.svg -- workload sleeper 1 200000 >/dev/full 2>stderr || true
assert_grep '</svg>' hist.svg

kept() {
	sed -n 's/.*the recording is in //p' stderr
}

mount -t tmpfs -o size=4k tmpfs /mnt
echo precious >/mnt/run
assert_eq "why's status" "$(exit_status kstall why -o /mnt/run -- workload sleeper 1 200000)" 1
assert_grep '^  timer +20[01] ms' stdout
assert_grep 'cannot write /mnt/run: No space left' stderr
assert_near "the sleep that why kept" "$(thread_us "$(kept)" sleeper sleep)" 200000 1
assert_eq "its mode" "$(stat -c %a "$(kept)")" 600
assert_eq "the full disk" "$(ls -A /mnt) $(cat /mnt/run)" "run precious"

export TMPDIR=/mnt
mkdir -p /var/tmp
assert_eq "record's status" "$(exit_status kstall record -o /dev/full -- workload sleeper 1 300000)" 1
assert_no_grep wrote stderr
assert_near "the sleep that record kept" "$(thread_us "$(kept)" sleeper sleep)" 300000 1
rm "$(kept)"
unset TMPDIR

# The tool gives up on this snapshot after the window has closed.
head -n 5 "$KSTALL/snapshot" >cut-off
mount --bind cut-off "$KSTALL/snapshot"
status=$(exit_status kstall record -o run -d 0.1)
umount "$KSTALL/snapshot"
assert_eq "the status with a bad snapshot" "$status" 1
cmp cut-off "$(kept)"
