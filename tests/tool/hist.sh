#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kstall hist without a kernel: saved histograms, printed scripts and wrong usage.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/guest/lib/hist.sh
. "$HERE/../guest/lib/hist.sh"

SAVED=$HERE/saved.hist

# part TRIGGER ENTRY...: a histogram as the kernel prints it.
part() {
	printf '# event histogram\n#\n# trigger info: hist:%s [active]\n#\n\n' "$1"
	printf '%s\n' "${@:2}"
	printf '\nTotals:\n    Hits: 1\n    Entries: %d\n    Dropped: 0\n' $(($# - 1))
}

hist --from "$SAVED"
assert_eq buckets "$(json "$BUCKET_LIST")" '[[1025,2048,150],[16385,32768,49],[32769,65536,1]]'
assert_eq "mean and peaks" "$(json '[.mean, .peaks]')" '[6600,2]'
assert_eq percentiles "$(json '[.percentiles[].high]')" '[2048,32768,32768,65536]'
assert_eq groups "$(json '[.groups[] | .key, .count]')" '["vdb",150,"vda",50]'
cp json expected
{ echo '/ # cat hist'; cat "$SAVED"; echo '/ #'; } | sed 's/$/\r/' | hist --from -
assert_same "a console capture" json expected
hist --from "$SAVED" --sort key
assert_eq "groups by key" "$(json '[.groups[].key]')" '["vda","vdb"]'
hist --from "$SAVED" --sort count
assert_eq "buckets by count" "$(json '[.buckets[].count]')" '[150,49,1]'

sed 's/disk,//; s/disk: [a-z ]*, //' "$SAVED" >plain
kstall hist --from plain -o picture.svg >text
assert_grep '^ +1,025 +2,048 +150 +#{30} +<- peak$' text
assert_grep '^ +4,097 +8,192 +0$' text
assert_grep '^count 200, mean 6.60 ms, total 1.32 s, 2 peaks$' text
assert_grep '^p99.9 32,769 to 65,536 us$' text
assert_grep '>count 200, mean 6.60 ms, total 1.32 s, 2 peaks<' picture.svg
assert_grep 'width="137.20"' picture.svg

# A dip that chance explains is no valley.
part keys=us.buckets=10 '{ us: ~ 0-9 } hitcount: 5' '{ us: ~ 10-19 } hitcount: 2' \
	'{ us: ~ 20-29 } hitcount: 6' | hist --from -
assert_eq "peaks in noise, and a mean without sums" "$(json '[.peaks, .mean]')" '[0,null]'

# Linux 6.1 prints negative numbers as unsigned.
for minus_two in 18446744073709551614 -2; do
	{
		part 'keys=v:vals=hitcount,v if v <= 0' "{ v: $minus_two } hitcount: 3  v: 18446744073709551610"
		part 'keys=v.log2:vals=hitcount,v if v > 0' '{ v: ~ 2^0  } hitcount: 1  v: 1'
	} | hist --from -
	assert_eq "a signed field" "$(json "[$BUCKET_LIST, .total]")" '[[[-2,-2,3],[1,1,1]],-5]'
done

part keys=prio '{ prio: 18446744073709551615 } hitcount: 1' '{ prio: 120 } hitcount: 3' | hist --from -
assert_eq "a key whose field is not known to be signed" "$(json '[.mean]')" '[89.75]'

# Before October 2026, Linux put what is above 2^63 into the first bucket.
{
	part 'keys=v.log2 if v > 0x8000000000000000' '{ v: ~ 2^0  } hitcount: 3'
	part 'keys=v.log2 if v <= 0x8000000000000000' '{ v: ~ 2^0  } hitcount: 1'
} | kstall hist --from - >text
assert_grep '^ +0 +1 +1 ' text
assert_grep '^ +0x8000000000000001 +0xffffffffffffffff +3 ' text

part keys=comm,reason:vals=hitcount,us $'{ comm: <a>\e&, reason: x , reason: io } hitcount: 2  us: 9' >names
hist --from names -o picture.svg
assert_eq "a name like a key" "$(json '.groups[0] | [.key, .buckets[0].name, .buckets[0].sum]')" \
	'["<a>_&, reason: x","io",9]'
xmllint --noout picture.svg

sed 's/Dropped: 0/Dropped: 7/' "$SAVED" | hist --from -
assert_grep '7 events found no room.*size=' truth

head -n 8 "$SAVED" >short
assert_refused 1 "ends before its totals" kstall hist --from short
sed 7d "$SAVED" >holed
assert_refused 1 "2 of its 3 entries" kstall hist --from holed
cat "$SAVED" "$SAVED" >twice
assert_refused 1 "several histograms" kstall hist --from twice
sed 's/ 49 / 4x9 /' "$SAVED" >garbled
assert_refused 1 "cannot read the entry" kstall hist --from garbled
assert_refused 1 "no '# trigger info'" kstall hist --from "$PLANTED"
assert_refused 1 "'pid' is not a key; choose from disk,us" kstall hist --from "$SAVED" --of pid
assert_refused 2 "already counted" kstall hist --from "$SAVED" --by disk

# With --print, a value that is wrongly accepted starts no run on this machine.
refused() {
	assert_refused "$1" "$2" kstall hist --print "${@:3}"
}
refused 2 "unknown preset 'x'; choose runq, " x
refused 2 "func needs NAME" func
refused 2 "unknown file system" fs fat
refused 2 "add -p PID" query
refused 2 "add --of FIELD" sched:sched_switch
refused 2 "bad event" ../x:y --of z
refused 2 "bad function" func 'a;b'
refused 2 "bad --of" runq --of 'us:pause'
refused 2 "bad --by" runq --by $'comm\n'
refused 2 "bad --by" runq --by 'comm:onmax(us).snapshot()'
refused 2 "control character" runq --where $'us > 1\ntraceoff'
refused 2 "unmatched" runq --where 'us > 1) || (us > 0'
refused 2 "bad --linear" runq --linear 1500ns
refused 2 "bad --linear" iosize --linear 5ms
refused 2 "bad --entries" runq --entries 999999
refused 1 "no function 'absent'" func "$KSTALL:absent"
refused 1 "the mangled name" func "$KSTALL:std::map<int,int>::at"
refused 1 "no USDT probe 'a'" func "$KSTALL:a,b"
refused 1 "not 64-bit ELF" func "$SAVED:main"

# shellcheck disable=SC2016 # it must reach the trigger as it is
filter='comm == "it'\''s $(x)"'
kstall hist --print runq --linear 1.5ms --where "$filter" | sed -n 's| >> .*/runq/trigger||p' >line
assert_eq "the trigger" "$(sh line)" "hist:keys=us.buckets=1500:vals=ns:size=8192 if ($filter)"
