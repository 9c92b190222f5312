# SPDX-License-Identifier: GPL-2.0
# Tables are read-only, and an ordinary user can read and set nothing, even where debugfs is open.

record all true
chmod 755 /sys/kernel/debug
trap 'chmod 700 /sys/kernel/debug' EXIT
su nobody -c "ls $KSTALL" >names
assert_ge "the files that a user sees" "$(wc -l <names)" 23

for file in "$KSTALL"/* /sys/module/kstall/parameters/*; do
	assert_fails su nobody -c "cat $file"
	assert_grep 'Permission denied' stderr
	assert_fails su nobody -c "echo threads >$file"
	assert_grep 'Permission denied' stderr
	[ -L "$file" ] || [ "${file%/*}" != "$KSTALL" ] || assert_eq mode "$(stat -c %a "$file")" 400
done
assert_fails setting threads 1
assert_eq window "$(status window)" closed
