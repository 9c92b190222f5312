# SPDX-License-Identifier: GPL-2.0
# functions names each function that the module itself calls: it is refused, or does no harm.
# machine: icount2
# kernels: debug-amd64 nmi-arm64
# needs: slow

. /tests/lib/stress.sh

# The module's strings include the names that it imports.
awk '$2 ~ /^[Tt]$/ && NF == 3 { print $3 }' /proc/kallsyms >kernel
strings "$MODULE" | awk 'NR == FNR { known[$1]; next } $0 in known && !seen[$0]++' kernel - >called
assert_ge "functions that it calls" "$(wc -l <called)" 100
assert_grep '^irq_work_queue$' called

make_disk 100
rmmod kstall
load_module
while read -r name; do
	! setting functions "$name" 2>/dev/null || echo "$name"
done <called >accepted
assert_between "functions accepted" "$(wc -l <accepted)" 50 $(($(wc -l <called) - 1))

xargs -n 16 <accepted | while read -r names; do
	echo "probing $names"
	setting functions "$names"
	echo 1 >"$EVENTS/enable"
	workload session "$KSTALL" 1000
	setting collect all,timeline
	for pest in forks switches disk locks; do
		"pest_$pest"
	done >log
	cat "$KSTALL/snapshot" >snapshot
	setting collect none
	echo 0 >"$EVENTS/enable"
done
assert_still_right
