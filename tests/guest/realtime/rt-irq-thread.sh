# SPDX-License-Identifier: GPL-2.0
# The path follows a threaded handler from when its interrupt came, and no further back.
# kernels: 6.12-* rt-amd64 rtdebug-amd64

. /tests/lib/locks.sh

modprobe kstall_test
setting freeze_us 45000
setting freeze_causes other
setting collect timeline,offcpu
plant threaded-irq 30
cat "$KSTALL/frozen" "$KSTALL/path"
assert_grep ' writer$' "$KSTALL/frozen"
assert_near "the handler" "$(awk '$8 ~ /^irq\// && $4 == "work" { print $1 }' "$KSTALL/path")" 30000 2
assert_between "the wait for the interrupt" "$(total path us comm writer)" 16000 26000
