# SPDX-License-Identifier: GPL-2.0
# Python's own functions are in the stacks of a real interpreter, which runs in a root of its own.
# machine: icount
# needs: tool python slow
# kernels: 6.12-amd64

. /tests/lib/user.sh

cat >script <<'EOT'
mount -t tmpfs none "$1/tmp"
exec chroot "$1" /usr/bin/python3.13 -X perf -c '
import time
def inner(): time.sleep(0.05)
def outer(): inner()
outer()'
EOT
kstall record -o run --collect offcpu,user -- unshare -m sh script "$PYTHON_ROOT"
fold offcpu
assert_nap python3.13 '_start;.*;py::<module>:[^;]*;.*;py::outer:[^;]*;.*;py::inner:.*'
