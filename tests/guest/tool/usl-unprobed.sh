# SPDX-License-Identifier: GPL-2.0
# The module's probes are no part of the throughput that scale fits.
# machine: icount
# needs: tool
# kernels: 6.12-amd64

# A slow run may spoil the fit, and the status with it.
best() {
	kstall scale -n 1,2,3,4 -r 1 --job divided --json "$@" -- \
		sh -c 'workload counted 0 5000' '{n}' >scale.json 2>stderr || cat stderr >&2
	jq '[.sizes[].throughput] | max * 1000 | round' scale.json
}

bare=$(best --no-ledger)
assert_near "the throughput by default" "$(best)" "$bare" 2
assert_ge "the buckets that it explains" "$(jq '.why.buckets | length' scale.json)" 2
