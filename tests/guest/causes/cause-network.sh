# SPDX-License-Identifier: GPL-2.0
# The network's softirqs are counted as the kernel counts them, and a full TCP socket has a reader.

. /tests/lib/causes.sh

net_rx() {
	awk '/NET_RX/ { print $2 }' /proc/softirqs
}

[ -e /proc/net/tcp ] || skip "this kernel has no TCP/IP"
ip link set lo up
before=$(net_rx)
record causes workload flooder 1000
if is_realtime; then
	assert_ge "its work, with the softirqs of its own sends" "$(cause_us flooder work)" \
		$(($(truth elapsed_us) * 95 / 100))
else
	assert_near NET_RX "$(total causes count comm flooder object NET_RX)" \
		$(($(net_rx) - before)) 1
	assert_between "its time" "$(cause_us flooder softirq object NET_RX)" \
		$(($(truth elapsed_us) / 10)) "$(truth elapsed_us)"
fi
assert_consistent

assert_waited socket_write peer workload peer tcp_write 300
