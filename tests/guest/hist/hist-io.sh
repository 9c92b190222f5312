# SPDX-License-Identifier: GPL-2.0
# Disks of 2 ms and 20 ms give two peaks, and the percentiles bracket fio's own.
# needs: tool
# kernels: 6.12-amd64

. /tests/lib/hist.sh

make_disk 2000
mount -t configfs none /mnt
mkdir /mnt/nullb/slow
trap 'rmdir /mnt/nullb/slow' EXIT
for option in irqmode=2 completion_nsec=20000000 power=1; do
	echo "${option#*=}" >"/mnt/nullb/slow/${option%=*}"
done

hist io -- fio --thread --direct=1 --rw=randread --size=16M --clocksource=clock_gettime \
	--group_reporting --output-format=json --output=fio.json \
	--name=fast --filename=/dev/nullb0 --number_ios=150 \
	--name=slow --filename=/dev/slow --number_ios=50
assert_eq buckets "$(json "$BUCKET_LIST")" '[[1025,2048,150],[16385,32768,50]]'
assert_eq peaks "$(json '[.buckets[] | select(.peak).low]')" '[1025,16385]'
assert_near mean "$(json .mean)" "$(jq '.jobs[0].read.clat_ns.mean / 1000 | round' fio.json)" 1
for rank in 50 90 99 99.9; do
	assert_between "fio's p$rank" \
		"$(jq ".jobs[0].read.clat_ns.percentile[\"$(printf %f $rank)\"] / 1000 | round" fio.json)" \
		"$(json ".percentiles.\"p$rank\".low")" "$(json ".percentiles.\"p$rank\".high")"
done

hist iosize --by comm,op -- dd if=/dev/zero of=/dev/nullb0 bs=4k count=100 oflag=direct
assert_eq "dd's writes and bytes" "$(group 'dd write' '[.count, .total]')" '[100,409600]'
