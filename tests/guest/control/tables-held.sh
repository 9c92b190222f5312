# SPDX-License-Identifier: GPL-2.0
# A table that is held open keeps its window's content, and keeps the module loaded.

record all workload sleeper 1 20000
for table in threads offcpu offwake snapshot; do
	cat "$KSTALL/$table" >$table.before
done
exec 3<"$KSTALL/threads" 4<"$KSTALL/offcpu" 5<"$KSTALL/offwake" 6<"$KSTALL/snapshot"

record all workload named other 1000
assert_fails rmmod kstall
cat <&3 >threads.after
cat <&4 >offcpu.after
cat <&5 >offwake.after
cat <&6 >snapshot.after
for table in threads offcpu offwake snapshot; do
	assert_grep sleeper $table.after
	cmp $table.before $table.after
done

exec 3<&- 4<&- 5<&- 6<&-
rmmod kstall
