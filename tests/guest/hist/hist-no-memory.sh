# SPDX-License-Identifier: GPL-2.0
# With no memory for an instance, hist counts beside other people's triggers, or refuses.
# machine: tight
# needs: tool
# kernels: 6.1-amd64 6.12-amd64

. /tests/lib/hist.sh
. /tests/lib/tool.sh

factor=/proc/sys/vm/watermark_scale_factor
was=$(cat $factor)
trap 'echo "$was" >$factor; swapon /dev/zram0' EXIT
swapoff /dev/zram0

# Memory below the high watermark is not "available", though programs can have it.
echo 3000 >$factor
start_workload hoarder $(($(awk '/^MemAvailable/ { print $2 }' /proc/meminfo) / 1024 + 16))
assert_fails mkdir "$TRACING/instances/refused"

theirs='keys=us.log2:vals=ns:size=256 if comm == "sleeper" && reason == "sleep"'
trigger offcpu "$theirs"
hist offcpu --where 'reason == "sleep" && comm != "sh"' -d 0.5 -- \
	sh -c 'workload sleeper 2 100000; exec workload named stuck 100000000'
assert_eq "the sleeps" "$(json "[$BUCKET_LIST, .unfinished.count]")" '[[[65537,131072,2]],1]'
assert_eq "the other trigger's" "$(counted offcpu hitcount '2.17 }')" 2

only_theirs() {
	[ "$(cat "$EVENTS"/offcpu*/trigger | grep -c '^hist')" = 1 ]
}
only_theirs || fail "a trigger was left"
kstall hist offcpu &
wait_until is_counting $!
assert_fails only_theirs
kill -KILL $!
wait_until only_theirs
: >"$EVENTS/offcpu/trigger"

assert_refused 1 "no memory for a tracefs instance" kstall hist func /bin/workload:descend -d 1
assert_refused 1 "no memory for a tracefs instance" kstall hist kmem:kmalloc --of bytes_req -p $$ -d 1
assert_nothing_left
