#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A snapshot's files, offsets and build ids become names on another machine, and never wrong ones.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

unset DEBUGINFOD_URLS
BUILD_ID=0123456789abcdef0123456789abcdef01234567

cat >app.c <<'EOT'
static inline __attribute__((always_inline)) long turn(long x) { asm volatile("rev %0, %0" : "+r"(x)); return x; }
__attribute__((noipa)) static long hot(long x) { return turn(x); }
long caller(long x) { return hot(x) + 1; }
EOT

# build ID: for arm64, at addresses that are not its offsets.
build() {
	aarch64-linux-gnu-gcc -O1 -g -nostdlib -static -Wl,-e,caller,--build-id="0x$1" \
		-o 'root/opt/my app' app.c
}

offset_of() {
	echo $((0x$(aarch64-linux-gnu-nm 'root/opt/my app' | awk -v f="$1" '$3 == f { print $1 }') - 0x400000))
}

# snapshot FRAMES IP: one wait and one sample with that user stack.
snapshot() {
	recount <<-EOT
		kstall-snapshot 1
		[status]
		sampled_events: cycles
		[threads]
		$(grep -m 1 '^# row pid' "$PLANTED")
		2 7 7 1 0 6000000 1000000 0 0 0 0 0 0 0 0 0 0 0 5000000 app
		[stacks]
		# stack_id frames
		3 do_nanosleep
		4 [user]
		[waits]
		# row stack_id reason count total_ns user_stack_id
		2 3 sleep 1 5000000 3
		[samples]
		# row stack_id event bucket context irqs count weight ip object symbol user_stack_id
		2 4 cycles cpu user on 1 100 $2 - - 3
		[user_files]
		# file_id build_id path
		0 - [unmapped]
		3 $BUILD_ID /opt/my\\040app
		[user_stacks]
		# user_stack_id tgid seen_ns whole frames
		3 7 1 1 $1
		kstall-end 0
	EOT
}

frames() {
	kstall flame run --kind offcpu --folded "$@" 2>caveats | sed 's/^app;//; s/;do_nanosleep.*//'
}

mkdir -p root/opt
build $BUILD_ID
hot=$(printf %x "$(offset_of hot)")
caller=$(printf %x $(($(offset_of caller) + 8)))
bare="my_app+0x$caller;my_app+0x$hot"

snapshot "3+0x$caller;3+0x$hot" "400$hot" >run
assert_eq "without the file" "$(frames)" "$bare"
assert_grep "in /opt/my app, for 5.00 ms off CPU and 1.00 ms on: .*--sysroot.*$BUILD_ID" caveats
assert_eq "with it" "$(frames --sysroot root)" 'caller;hot'
assert_no_grep . caveats
assert_eq "with --inline" "$(frames --sysroot root --inline)" 'caller;hot;turn'
kstall annotate run hot --sysroot root >listing
assert_grep '100.*rev' listing

# It is busy at two addresses of that file.
edited 's/^sampled_events: .*/&\nwindow_us: 60000/; s/ 6000000 1000000 / 60000000 55000000 /
	/ cycles cpu /{p; s/ 400[0-9a-f]+ / 400001 /}' run >busy
kstall report busy | tr '\n' ' ' >screen
assert_grep 'simply busy: .* 100.0% of that in unnamed code of my_app\. ' screen
assert_grep ' cycles +100.0% +unnamed code of my_app +app ' screen
assert_grep 'Names missing in /opt/my app, ' screen

# inlined FRAMES COMPILER...: the same in a build whose DWARF libdw can't search by itself.
inlined() {
	local at

	"${@:2}" -O1 -g -nostdlib -static -Wl,-e,caller,--build-id="0x$BUILD_ID" -o 'root/opt/my app'
	at=$(aarch64-linux-gnu-objdump -dF 'root/opt/my app' | sed -n 's/.*hot.*Offset: 0x\(.*\)):$/\1/p')
	snapshot "3+0x$at" "$at" >run
	assert_eq "$*" "$(frames --sysroot root --inline)" "$1"
	kstall annotate run "${1%;*}" --sysroot root >listing
	assert_grep '^ +(app.c|spaced.cc):[12] ' listing
}

sed 's/noipa/noinline/; 1s/^/namespace n { /; 2s/$/ } using namespace n;/; 3s/^/extern "C" /' app.c >spaced.cc
CLANG=(clang --target=aarch64-linux-gnu -fuse-ld=lld -Wno-unknown-attributes)
inlined 'hot;turn' "${CLANG[@]}" -Dnoipa=noinline app.c
inlined 'n::hot;n::turn' "${CLANG[@]}" spaced.cc
inlined 'hot;turn' aarch64-linux-gnu-gcc -flto app.c
build $BUILD_ID

snapshot "3+0x$caller;0+0x1234;3+0x$hot" 0 >run
assert_eq "above garbage" "$(frames --sysroot root)" '[truncated];hot'
snapshot "3+0x$(printf %x $(($(offset_of caller) + 64)))" 0 >run
assert_grep '^my_app\+0x' <(frames --sysroot root)
snapshot "9+0x1" 0 >run
assert_refused 1 'in no known file' kstall report run

snapshot "3+0x$caller;3+0x$hot" "400$hot" >run
debug=root/usr/lib/debug/.build-id/01/${BUILD_ID#01}.debug
mkdir -p "${debug%/*}" root/var/lib/dpkg/info
aarch64-linux-gnu-objcopy --only-keep-debug 'root/opt/my app' debug
aarch64-linux-gnu-strip 'root/opt/my app'
printf '%s\n' 'Package: app' 'Status: install ok installed' 'Version: 1' 'Architecture: all' \
	>root/var/lib/dpkg/status
echo '/opt/my app' >root/var/lib/dpkg/info/app.list
assert_eq "stripped" "$(frames --sysroot root)" "$bare"
assert_grep 'install app-dbgsym' caveats
cp debug "$debug"
assert_eq "with its debug file" "$(frames --sysroot root)" 'caller;hot'
rm "$debug"

# Root's parser runs as nobody.
chmod o+x .
mkdir -m 777 cache
mkdir -p served/buildid/$BUILD_ID
cp debug served/buildid/$BUILD_ID/debuginfo
timeout 100 python3 -u -m http.server -b 127.0.0.1 -d served 0 >server 2>requests &
until grep -qs ' port ' server; do
	kill -0 $!
	sleep 0.1
done
assert_eq "with a debuginfod server" "$(no_proxy='*' DEBUGINFOD_CACHE_PATH=$PWD/cache \
	DEBUGINFOD_URLS=http://127.0.0.1:$(sed -En 's/.* port ([0-9]+).*/\1/p' server) \
	frames --sysroot root)" 'caller;hot'
kill $!
assert_grep "GET /buildid/$BUILD_ID/debuginfo.* 200" requests

xz debug
aarch64-linux-gnu-objcopy --add-section .gnu_debugdata=debug.xz 'root/opt/my app'
assert_eq "with MiniDebugInfo" "$(frames --sysroot root)" 'caller;hot'

build "${BUILD_ID/0/f}"
assert_eq "with another build" "$(frames --sysroot root)" "$bare"
assert_refused 2 'lbr is not supported; use auto' kstall record -o x --unwind lbr
assert_refused 2 'unknown unwinder' kstall record -o x --unwind orc
