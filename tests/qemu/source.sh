# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Test kernels that are built here, from Debian's linux-source.

# unpack_source SUITE VERSION DIR
unpack_source() {
	apt_open "$1" "$(dpkg --print-architecture)"
	apt_unpack "$3/package" "linux-source-$2"
	apt_close
	tar -xf "$3/package/usr/src/linux-source-$2.tar.xz" -C "$3" --strip-components=1
	# Only TCP needs this file, and without TCP some 6.12 releases can't link it.
	sed -i 's/ request_sock\.o//' "$3/net/core/Makefile"
}

# make_arm64 SOURCE ARGUMENT...
make_arm64() {
	quietly make -s -j"$(nproc)" -C "$1" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- "${@:2}"
}

# configure_source SOURCE CONFIG: Kconfig silently drops what it can't grant.
configure_source() {
	make_arm64 "$1" KCONFIG_ALLCONFIG="$2" allnoconfig
	! grep '^CONFIG_' "$2" | grep -vxFf "$1/.config" || die "the kernel refused these options"
}

# install_built SOURCE DIR: vmlinux stays too, for annotate.
install_built() {
	make_arm64 "$1" INSTALL_MOD_PATH="$2" modules_install
	cp "$1/arch/arm64/boot/Image" "$2/vmlinuz"
	cp "$1/vmlinux" "$2"
	# With CC as HOSTCC, kbuild's helper programs stay ones that run here.
	make_arm64 "$1" run-command \
		KBUILD_RUN_COMMAND="CC=gcc HOSTCC=gcc scripts/package/install-extmod-build $2/headers"
}

# build_kernel SUITE VERSION NAME CHECKSUM DIR: the checksum of NAME.config is only
# there to make the cache notice a change.
build_kernel() {
	local dir=$5 source=$5/source

	say "Building $3 from linux-source-$2, once; that takes about ten minutes."
	unpack_source "$1" "$2" "$source"
	configure_source "$source" "$TOP/tests/qemu/$3.config"
	make_arm64 "$source" Image modules
	install_built "$source" "$dir"
	rm -rf "$source"
}

# config_checksum NAME: comments don't count.
config_checksum() {
	grep '^CONFIG_' "$TOP/tests/qemu/$1.config" | sort | cksum | cut -d ' ' -f 1
}
