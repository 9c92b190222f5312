# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Test kernels that are built here, from Debian's linux-source and the fragments in config/.

SOURCE_SUITE=bookworm
SOURCE_PACKAGE=linux-source-6.12

declare -A KBUILD_TARGET=(
	[amd64]="ARCH=x86_64"
	[arm64]="ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-"
)
declare -A IMAGE=([amd64]=arch/x86/boot/bzImage [arm64]=arch/arm64/boot/Image)
CLANG_RELEASE=19

# unpack_source DIR
unpack_source() {
	apt_open "$SOURCE_SUITE" "$(dpkg --print-architecture)"
	apt_unpack "$1/package" "$(apt_depends "$SOURCE_PACKAGE" 'linux-source-[0-9]')"
	apt_close
	tar -xf "$1"/package/usr/src/linux-source-*.tar.xz -C "$1" --strip-components=1
	# Only TCP needs this file, and without TCP some 6.12 releases can't link it.
	sed -i 's/ request_sock\.o//' "$1/net/core/Makefile"
	# shellcheck disable=SC2016 # make expands it
	echo 'obj-$(CONFIG_INET) += request_sock.o' >>"$1/net/core/Makefile"
}

# KASAN and kmemleak note a stack at each allocation, which would take half of the kernel's time.
# They keep only the nearest callers, and the kernel's unwinder itself goes unchecked.
# lighten_checkers DIR
lighten_checkers() {
	sed -Ei 's/(define (KASAN_STACK_DEPTH|MAX_TRACE))\s+[0-9]+/\1 7/' \
		"$1"/mm/{kasan/kasan.h,kmemleak.c}
	printf '%s_SANITIZE_unwind_orc.o := n\n' KASAN UBSAN >>"$1/arch/x86/kernel/Makefile"
}

# config_options FRAGMENT...: the last one that sets an option decides.
config_options() {
	(cd "$TOP/tests/qemu/config" && grep -h '^CONFIG_' base "$@" | tac | sort -sut= -k1,1)
}

# source_recipe ARCH FRAGMENT...: the checksum makes the cache notice a change.
source_recipe() {
	echo "build_kernel $(fingerprint "$(config_options "$@")" "$(declare -f lighten_checkers)") $*"
}

# The functions below share the variables of build_kernel.

make_source() {
	# shellcheck disable=SC2086 # a list
	quietly make -s -j"$(nproc)" -C "$source" ${KBUILD_TARGET[$arch]} $compiler "$@"
}

# configure_source FRAGMENT...: Kconfig silently drops what it can't grant.
configure_source() {
	config_options "$@" >"$source/wanted"
	# With EXPERT, allnoconfig would leave out futexes, epoll and much else.
	grep -v EXPERT "$source/wanted" >"$source/plain"
	make_source KCONFIG_ALLCONFIG=plain allnoconfig
	cat "$source/wanted" >>"$source/.config"
	make_source olddefconfig
	# Any real tracer takes the place of this option.
	! grep -vxFf "$source/.config" "$source/wanted" | grep -v ENABLE_DEFAULT_TRACERS ||
		die "the kernel refused these options"
}

# vmlinux stays too, for annotate.
install_built() {
	make_source INSTALL_MOD_PATH="$dir" modules_install
	cp "$source/$image" "$dir/vmlinuz"
	cp "$source/vmlinux" "$dir"
	# With CC as HOSTCC, kbuild's helper programs stay ones that run here.
	make_source run-command \
		KBUILD_RUN_COMMAND="CC=gcc HOSTCC=gcc scripts/package/install-extmod-build $dir/headers"
}

# build_kernel CHECKSUM ARCH FRAGMENT... DIR
build_kernel() {
	local arch=$2 dir=${!#} source=${!#}/source image=${IMAGE[$2]} compiler=''

	if [[ $* == *" clang "* ]]; then
		compiler=LLVM=-$CLANG_RELEASE
		"$TOP/tests/install-packages" clang
	fi
	say "Building ${dir##*/} from $SOURCE_PACKAGE, once; that takes some minutes."
	unpack_source "$source"
	[[ $* != *" debug "* ]] || lighten_checkers "$source"
	configure_source "${@:2:$#-2}"
	make_source "${image##*/}" modules
	install_built
	rm -rf "$source"
}

# from_backports RECIPE...: from the current kernel's source instead.
from_backports() {
	SOURCE_SUITE=trixie-backports SOURCE_PACKAGE=linux-source "$@"
}
