# SPDX-License-Identifier: GPL-2.0
# In a swap storm, faults, reclaim and waits for a CPU each show, and the naps stay short.
# The off-wake stacks show who sets kswapd going.
# machine: swap
# needs: slow
# kernels: 6.1-amd64 6.12-arm64
# timeout: 900

# The first processes exit before the last are full, so alone they might all fit.
dd if=/dev/zero of=ballast bs=1M count=400 2>/dev/null
verify_stacks
stalls=$(vmstat 'allocstall_.*')
record offcpu,offwake,faults workload storm 32 30 1
assert_ge "the kernel's count of direct reclaims" $(($(vmstat 'allocstall_.*') - stalls)) 1
assert_consistent
assert_stacks_exact 1000
assert_eq threads "$(threads rows comm storm)" 33

cpu=$(threads cpu+cpu_fault+cpu_reclaim+cpu_spin comm storm)
assert_le "CPU time, on two CPUs" "$cpu" $((2 * $(status window_us)))
assert_ge cpu_fault "$(threads cpu_fault comm storm)" $((cpu / 10))
assert_ge cpu_reclaim "$(threads cpu_reclaim comm storm)" 1
assert_ge "runq + preempted, 16 threads to a CPU" "$(threads runq+preempted comm storm)" $((4 * cpu))
assert_le "the naps" "$(folded_sum "$KSTALL/offcpu" '^storm;.*do_nanosleep.*\[sleep\] ')" \
	$(($(threads runq+preempted comm storm) / 10))

grep '^kswapd0;.*\[sleep\]' "$KSTALL/offwake" | tee kswapd
assert_grep ';--;.*__alloc_.*pages.*;storm [0-9]+$' kswapd
