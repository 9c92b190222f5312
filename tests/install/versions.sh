#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module compiles without a warning for each series and real-time flavour that no guest boots.
# needs: slow
# timeout: 3600

# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

SUITE=trixie-backports

# unpack_headers RELEASE DIR: beside links to the compiler of the latest kernel.
unpack_headers() {
	local packages

	cp -al "$(kernel_dir latest-amd64)/toolchain" "$2"
	apt_open $SUITE amd64
	mapfile -t packages < <(apt_depends "linux-headers-$1" 'linux-(base|headers|kbuild)-[0-9]')
	apt_unpack "$2/toolchain" "${packages[@]}"
	apt_close
	ln -s "/usr/src/linux-headers-$1" "$2/headers"
}

declare -A further=([6.1-rt-amd64]="unpack_kernel bookworm amd64 rt-amd64")
fetch_kernel latest-amd64
latest=$(kernel_release latest-amd64 | cut -d. -f1,2)-amd64
apt_open $SUITE amd64
for release in $(apt-cache "${APT_OPTIONS[@]}" pkgnames linux-headers- |
	sed -En 's/^linux-headers-([0-9.]+\+deb[0-9]+(-rt)?-amd64)$/\1/p' | sort -V); do
	further[$(cut -d. -f1,2 <<<"$release")-${release#*-}]="unpack_headers $release"
done
apt_close
unset "further[$latest]" "further[6.12-amd64]" "further[6.12-rt-amd64]"

assert_ge "further kernels" ${#further[@]} 2
for kernel in "${!further[@]}"; do
	# shellcheck disable=SC2034,SC2004 # kernels.sh declares it
	KERNEL_RECIPE[$kernel]=${further[$kernel]}
	build_module "$kernel" module
	assert_grep "^${kernel%%-*}\." <(modinfo -F vermagic "$BUILD/$kernel/module/kstall.ko")
done
