# SPDX-License-Identifier: GPL-2.0
# A recording keeps no file system busy once its programs have exited, and still has their names.
# machine: icount
# needs: tool

. /tests/lib/user.sh

# The second is too large to be copied.
for size in small large; do
	mkdir /mnt/$size
	mount -t tmpfs none /mnt/$size
	cp /programs/pie /mnt/$size/$size
done
dd if=/dev/zero bs=1M count=65 2>/dev/null >>/mnt/large/large

cp /programs/pie target
./target plain 900000000 &
target=$!
kstall record -o run -p $target --collect offcpu,user 2>notes &
tool=$!
wait_until grep -q tracing notes
/mnt/large/large plain
assert_eq "files of other programs that the tool has open" \
	"$(find /proc/$tool/fd -type l -exec readlink {} \; | grep -c /mnt/large || true)" 0
kill -INT $tool
wait $tool
kill $target

rm notes
kstall record -o run --collect offcpu,user 2>notes &
wait_until grep -q tracing notes
/mnt/small/small plain
usleep 50000
! has_checkers || sleep 5
umount /mnt/small
/mnt/large/large plain
usleep 200000
! has_checkers || sleep 5
umount /mnt/large
kill -INT $!
wait $!
fold offcpu
assert_nap small "$ROOT;main;outer;inner;nap"
assert_nap large "$ROOT;main;outer;inner;nap"
