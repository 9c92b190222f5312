#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A program's paths, links, sizes and names can't hang the tool, or lead it to other files.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

unset DEBUGINFOD_URLS
ID=0123456789abcdef0123456789abcdef01234567
APP=root/opt/app

kstall() {
	timeout 60 "$KSTALL" "$@"
}

# build OPTION...: its code is at the offset 0x1000.
build() {
	rm -rf root
	mkdir -p root/opt
	gcc -O1 -nostdlib -static -Wl,-e,hot,--build-id=0x$ID,-Ttext=0x401000,-z,max-page-size=4096 \
		-Wl,-z,separate-code -o $APP "$@"
}

# record PATH [OFFSET [NAME]]: a sample in that file, for which the recorder may have had a name.
record() {
	recount >run <<-EOT
		kstall-snapshot 1
		[status]
		sampled_events: cycles
		[threads]
		$(grep -m 1 '^# row pid' "$PLANTED")
		2 7 7 1 0 1000000 1000000 0 0 0 0 0 0 0 0 0 0 0 0 app
		[stacks]
		# stack_id frames
		4 [user]
		[samples]
		# row stack_id event bucket context irqs count weight ip object symbol user_stack_id
		2 4 cycles cpu user on 1 100 ${2:-1000} - - 3
		[user_files]
		# file_id build_id path
		3 $ID $1
		[user_stacks]
		# user_stack_id tgid seen_ns whole frames
		3 7 1 1 3+0x${2:-1000}
		[user_symbols]
		# file_id offset start size name
		3 $((${3:+4096})) 4096 1 ${3:--}
		kstall-end 0
	EOT
}

# expect WHAT FRAMES [OPTION...]
expect() {
	assert_eq "$1" "$(kstall flame run --kind oncpu --folded --sysroot root "${@:3}" 2>caveats)" \
		"app;$2 100"
}

# Whoever opens the FIFO, even without waiting, lets this writer go on.
trap_at() {
	rm -f "$1"
	mkfifo "$1"
	ln -f "$1" trap
	timeout 600 sh -c ': >trap && : >sprung' &
}

assert_unsprung() {
	[ ! -e sprung ] || fail "$1 was opened"
	cat trap
	wait $!
	rm sprung trap
}

cat >app.c <<'EOT'
static inline __attribute__((always_inline)) long turn(long x) { asm volatile("nop" : "+r"(x)); return x; }
void hot(long x) { turn(x); }
EOT

build -g app.c
record /opt/app
expect "a plain program" hot
mv $APP outside
ln -s "$PWD/outside" $APP
expect "a symlink out of the sysroot" app+0x1000
cp outside root/opt/real
ln -sf /opt/real $APP
expect "an absolute symlink within it" hot
record /../outside
expect "a path above the sysroot" outside+0x1000
record /opt/app 1000 hot
trap_at $APP
expect "a FIFO for a program" hot --inline
assert_refused 1 "not a regular file" kstall annotate run hot --sysroot root
assert_refused 1 "not a regular file" kstall hist --print func $APP:hot
assert_unsprung "the program"
assert_refused 1 "not a regular file" kstall hist --print func /dev/zero:hot
assert_refused 1 "not a regular file" kstall annotate run hot --binary /proc/self/auxv

build -g app.c
truncate -s 1G $APP
assert_refused 1 "32 times its size on disk" kstall annotate run hot --sysroot root
assert_refused 1 "32 times its size on disk" kstall hist --print func $APP:hot
record /opt/app
expect "a program that is mostly a hole" app+0x1000
truncate -s 20M zeros
for packing in zlib zlib-gnu; do
	build -g app.c
	objcopy --compress-debug-sections=$packing $APP
	expect "$packing sections" 'hot;turn' --inline
	objcopy --decompress-debug-sections --add-section .debug_macro=zeros $APP
	objcopy --compress-debug-sections=$packing $APP
	expect "a $packing section that is all zeros" app+0x1000 --inline
done

build -g app.c
objcopy --only-keep-debug $APP app.debug
objcopy --strip-all --add-gnu-debuglink=app.debug $APP
cp app.debug root/opt
expect "a debuglink" 'hot;turn' --inline
chmod o+w root/opt/app.debug
expect "a debug file that others can change" 'hot;turn' --inline
truncate -s 1G root/opt/app.debug
expect "one that is mostly a hole" app+0x1000
ln -sf "$PWD/app.debug" root/opt/app.debug
expect "one outside the sysroot" app+0x1000
trap_at root/opt/app.debug
expect "a FIFO for a debug file" app+0x1000 --inline
record /opt/app 1000 hot
kstall annotate run hot --sysroot root >listing
assert_grep '^100.*nop' listing
assert_unsprung "the debug file"
record /opt/app
printf '../app.debug\0\0\0\0\0\0\0\0' >content
objcopy --update-section .gnu_debuglink=content $APP
cp app.debug root
expect "a debuglink with a directory" app+0x1000

# Any of these names that is in the shared file makes libdw go and look for that.
gcc -O1 -g -gdwarf-4 -dA -S app.c
sed -i -E 's/(\.uleb128 )0xe(\s.*DW_FORM_strp)/\10x1f21\2/' app.s
build app.s
{ printf '/opt/shared\0' && printf %s $ID | tr a-f A-F | basenc -d --base16; } >content
cp $APP root/opt/shared
objcopy --add-section .gnu_debugaltlink=content $APP
expect "a shared debug file" 'hot;turn' --inline
printf '%s\0id' "$PWD/root/opt/shared" >content
objcopy --update-section .gnu_debugaltlink=content $APP
mkdir -p "root/$PWD/root/opt"
trap_at root/opt/shared
ln trap "root/$PWD/root/opt/shared"
expect "a FIFO for it" hot --inline
assert_unsprung "the shared debug file"

gcc -O1 -g -gsplit-dwarf -c app.c
build app.o
trap_at app.dwo
expect "a FIFO for split DWARF" hot --inline
kstall annotate run hot --sysroot root >listing
assert_unsprung "the split DWARF"

build app.c
cp $APP mini
truncate -s 300M mini
xz -0 -T1 mini
objcopy --strip-all --add-section .gnu_debugdata=mini.xz $APP
expect "MiniDebugInfo that unpacks to 300 MiB" app+0x1000

# sourced PATH: annotate another user's program that has its source there.
sourced() {
	printf '#line 1 "%s"\nvoid hot(void) { asm("nop"); }\n' "$1" >lying.c
	build -g lying.c
	chmod o+w $APP
	((EUID)) || chown 65534 $APP app.c
	kstall annotate run hot --sysroot root >listing
}
sourced app.c
assert_grep '^ +app.c:1  static inline' listing
sourced /etc/passwd
assert_grep '^ +passwd:1$' listing
trap_at source
sourced "$PWD/source"
assert_grep '^ +source:1$' listing
assert_unsprung "the source"

# Each level is a template of two of the level below. A pack expansion prints nothing as it works.
levels=S0_IS0_S0_E
for level in {1..9} {A..Z}; do
	levels="S0_I${levels}S${level}_E"
done
for name in "_Z1fI1A${levels}Ev" "_Z1fI1ADp${levels}Ev"; do
	record /opt/app 1000 "$name"
	expect "a name that doubles 35 times" "$name"
done
record /opt/app 1000 _Z1fI1AS0_IS0_IS0_S0_ES1_EEv
expect "one that doubles twice" 'f<A, A<A<A, A>, A<A, A> > >'
record /opt/app 1000 "$(printf 'a%.0s' {1..5000})"
expect "a long name" "$(printf 'a%.0s' {1..4096})"
