# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Incremental builds of what goes into a guest: modules in build/KERNEL,
# programs in build/ARCH.

# shellcheck source=tests/qemu/kernels.sh
. "$TOP/tests/qemu/kernels.sh"

declare -A TRIPLET=([amd64]=x86_64-linux-gnu [arm64]=aarch64-linux-gnu)

# What cases that need "programs" find in a guest of another architecture than
# this machine's, and what the tool is built against for it.
FOREIGN_PACKAGES=(
	fio e2fsprogs linux-perf trace-cmd jq util-linux libc6-dev libglib2.0-dev libjson-c-dev
	libtracefs-dev libtraceevent-dev libkmod-dev libelf-dev libdw-dev libiberty-dev libcminpack-dev
	libncurses-dev libnanopb-dev libarchive-dev liblzma-dev libzstd-dev
)

is_native() {
	[[ $1 == "$(dpkg --print-architecture)" ]]
}

# programs_root ARCH: print the root whose /usr a guest borrows.
programs_root() {
	local root

	if is_native "$1"; then
		echo /
	else
		root=$CACHE/roots/$1-$(fingerprint "${FOREIGN_PACKAGES[@]}")
		cached "$root" unpack_root bookworm "$1" "${FOREIGN_PACKAGES[@]}"
		echo "$root"
	fi
}

# A Python that can name its functions for a profiler.
python_root() {
	cached "$CACHE/roots/python" unpack_root trixie amd64 python3.13-minimal
	mkdir -p "$CACHE/roots/python/tmp"
	echo "$CACHE/roots/python"
}

# Kbuild writes beside the sources, so each kernel gets a tree of links to them.
link_sources() {
	local source=$1 tree=$2 file

	mkdir -p "$tree"
	find "$tree" -xtype l -delete
	while read -r file; do
		[[ -L $tree/$file ]] && continue
		mkdir -p "$(dirname "$tree/$file")"
		ln -s "$source/$file" "$tree/$file"
	done < <(find "$source" \( -name '*.[chS]' -o -name 'Kbuild*' -o -name '*.sh' \) \
		! -name '*.mod.c' -printf '%P\n')
}

make_module() {
	local kernel=$1 tree=$BUILD/$1/$2 strict=(W=1 KCFLAGS=-Werror)

	# Its own headers may warn.
	[[ $kernel != own-* ]] || strict=()
	link_sources "$TOP/$2" "$tree"
	ln -sfT "$TOP/include" "$BUILD/$kernel/include"
	kbuild "$kernel" M="$tree" "${strict[@]}" "${@:3}" modules
}

# build_module KERNEL DIR [MAKE-ARGUMENT...]: DIR is module or tests/module.
build_module() {
	fetch_kernel "$1"
	locked "$BUILD/$1" make_module "$@"
}

build_workloads() {
	locked "$BUILD/$1" make -s -j"$(nproc)" -C "$TOP/tests/workloads" \
		O="$BUILD/$1" CC="${TRIPLET[$1]}-gcc"
}

# build_tool ARCH: leaves build/ARCH/tools/kstall, and what it is tried on in build/ARCH/programs.
build_tool() {
	local triplet=${TRIPLET[$1]} out=$BUILD/$1/tools root environment=() cc

	cc=$triplet-gcc
	root=$(programs_root "$1")
	if [[ $root != / ]]; then
		environment=(
			"PKG_CONFIG_SYSROOT_DIR=$root"
			"PKG_CONFIG_LIBDIR=$root/usr/lib/$triplet/pkgconfig:$root/usr/share/pkgconfig"
		)
		cc+=" --sysroot=$root -Wl,-rpath-link,$root/usr/lib/$triplet"
	fi
	locked "$out" env "${environment[@]}" make -s -j"$(nproc)" -C "$TOP/tools" O="$out" CC="$cc" \
		all "$out/kstall-hist"
	locked "$out" make -s -C "$TOP/tests/programs" O="$BUILD/$1/programs" CC="$triplet-gcc"
}

# build_guest KERNEL: everything but the tool.
build_guest() {
	build_module "$1" module
	build_module "$1" tests/module
	build_workloads "$(kernel_arch "$1")"
}
