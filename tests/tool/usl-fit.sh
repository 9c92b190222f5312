#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Known coefficients come back from noisy data, with honest intervals; other curves are refused.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

LOADS='1 2 4 8 12 16 24 32 48 64'

# synthetic SIGMA KAPPA NOISE SEED: three runs a load, with lambda 1000 and near-normal noise.
# The generator is spelled out, so that every awk gives the same data.
synthetic() {
	awk -v sigma="$1" -v kappa="$2" -v noise="$3" -v state="$4" -v loads="$LOADS" 'BEGIN {
		for (i = 3 * split(loads, load) - 1; i >= 0; i--) {
			n = load[int(i / 3) + 1]
			error = -6
			for (j = 0; j < 12; j++)
				error += (state = state * 16807 % 2147483647) / 2147483647
			x = 1000 * n / (1 + sigma * (n - 1) + kappa * n * (n - 1))
			printf "%d,%.6f\n", n, x * (1 + noise * error)
		}
	}'
}

fit() {
	kstall scale --from - --json >fit.json
}

# millionths PATH
millionths() {
	jq "$1 * 1e6 | round" fit.json
}

synthetic 0.05 0.002 0 1 | fit
assert_eq "an exact fit" "$(millionths .sigma) $(millionths .kappa)" "50000 2000"

synthetic 0.05 0.002 0.02 12345 | tee usl.csv | fit
assert_eq model "$(jq -r .model fit.json)" usl
assert_near sigma "$(millionths .sigma)" 50000 15
assert_near kappa "$(millionths .kappa)" 2000 10
assert_near lambda "$(millionths .lambda)" 1000000000 3
assert_near peak "$(millionths .peak_n)" 21794495 3

synthetic 0.1 0 0.02 12345 | fit
assert_eq model "$(jq -r .model fit.json)" amdahl
assert_near "Amdahl's sigma" "$(millionths .amdahl.sigma)" 100000 5

synthetic 0 0 0 1 | fit
assert_eq "linear scaling" "$(jq -c '[.sigma, .kappa, .peak_n]' fit.json)" "[0,0,null]"
synthetic 1 0 0 1 | fit
assert_eq "no scaling" "$(millionths .sigma) $(millionths .kappa)" "1000000 0"

# Left free, sigma would be negative here.
synthetic -0.01 0.001 0 1 | fit
assert_eq "sigma at its bound" "$(jq .sigma fit.json)" 0

for seed in {1..100}; do
	synthetic 0.05 0.002 0.05 $((seed * 7654321)) | kstall scale --from - --json >>usl.json
	synthetic 0.1 0 0.05 $((seed * 7654321)) | kstall scale --from - --json >>amdahl.json
done
count() {
	jq -s "map(select($2)) | length" "$1"
}
assert_ge "intervals with the true sigma" "$(count usl.json '.sigma_low < 0.05 and 0.05 < .sigma_high')" 90
assert_ge "intervals with the true kappa" "$(count usl.json '.kappa_low < 0.002 and 0.002 < .kappa_high')" 90
assert_ge "narrow intervals" "$(count usl.json '.kappa_high - .kappa_low < 0.001')" 90
assert_le "peaks found in Amdahl's law" "$(count amdahl.json '.model == "usl"')" 8

printf '1,10\n2,19\n4,35\n4,36\n' >few.csv
assert_refused 1 "too few points" kstall scale --from few.csv
printf '%s\n' 1,100 2,20 3,300 4,40 5,500 6,10 >zigzag.csv
printf '%s\n' 1,1 2,4 4,16 8,64 16,256 >square.csv
for file in zigzag.csv square.csv; do
	assert_eq "the status for $file" "$(exit_status kstall scale --from "$file")" 1
	assert_grep "neither law fits" stderr
	assert_no_grep sigma stdout
	assert_eq "its status with --json" "$(exit_status kstall scale --from "$file" --json)" 1
	assert_eq "its JSON" "$(jq -c '[.model, .sigma, .kappa, .lambda, .peak_n] | unique' stdout)" "[null]"
done

kstall scale --from usl.csv -o plot.svg --title '<b> & "c"' >text
assert_grep '^The data supports the USL: throughput peaks at n = 2[12]\.' text
svg() {
	xmllint --xpath "$1" plot.svg
}
assert_eq "the runs drawn" "$(svg 'count(//*[name() = "circle"])')" 30
assert_eq "the curves drawn" "$(svg 'count(//*[name() = "polyline"])')" 3
assert_eq "the title" "$(svg 'string(//*[name() = "text"])')" '<b> & "c"'
assert_refused 2 "names the input" kstall scale --from usl.csv -o usl.csv
