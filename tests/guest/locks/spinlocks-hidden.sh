# SPDX-License-Identifier: GPL-2.0
# Where the kernel hides spinlock contention, status, doctor and the locks view say so.
# machine: hypervisor
# needs: tool
# kernels: 6.12-amd64

grep -q ' pv_ops$' /proc/kallsyms || skip "without CONFIG_PARAVIRT, the kernel hides nothing"
record locks contend spinlock 5 2
assert_grep '^missing_spinlocks: ' "$KSTALL/status"
kstall doctor | tee doctor
assert_grep '^limited +spinlocks' doctor
assert_no_grep '^ok +spinlocks' doctor
kstall report "$KSTALL/snapshot" --view locks 2>stderr
assert_grep missing_spinlocks stderr

# A guest can also have the native lock, which is traced.
native=/sys/module/kstall_test/parameters/native_spinlocks
trap 'echo 0 >$native' EXIT
awk '$3 == "virt_spin_lock_key" { print $1 }' /proc/kallsyms >$native
reload
assert_no_grep '^missing_spinlocks: ' "$KSTALL/status"
kstall doctor >checks
assert_grep '^ok +spinlocks' checks
