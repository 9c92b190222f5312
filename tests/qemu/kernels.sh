# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The test kernels.  A kernel's directory in the cache holds "vmlinuz",
# "headers" and lib/modules/RELEASE, and "toolchain" if it needs its own compiler.

# shellcheck source=tests/qemu/debian.sh
. "$TOP/tests/qemu/debian.sh"
# shellcheck source=tests/qemu/source.sh
. "$TOP/tests/qemu/source.sh"

export DEFAULT_KERNEL=6.12-amd64
KERNELS=(
	6.12-amd64 debug-amd64 6.1-amd64 latest-amd64 rt-amd64 rtdebug-amd64
	6.12-arm64 6.1-arm64 latest-arm64 nmi-arm64 minimal-arm64 proxy-arm64 clang-arm64
)

# How each is made.  Meta packages name the current point release.
declare -A KERNEL_RECIPE=(
	[6.1-amd64]="unpack_kernel bookworm amd64 amd64"
	[6.12-amd64]="unpack_kernel bookworm amd64 6.12-amd64"
	[6.1-arm64]="unpack_kernel bookworm arm64 arm64"
	[6.12-arm64]="unpack_kernel bookworm arm64 6.12-arm64"
	[latest-amd64]="unpack_backport trixie-backports amd64 amd64"
	[latest-arm64]="unpack_backport trixie-backports arm64 arm64"
	[rt-amd64]="unpack_kernel bookworm amd64 6.12-rt-amd64"
	[nmi-arm64]=$(source_recipe arm64 features usual nmi)
	[debug-amd64]=$(source_recipe amd64 features usual x86-cases debug)
	[rtdebug-amd64]=$(source_recipe amd64 features usual x86-cases rt lockdep)
	[clang-arm64]=$(source_recipe arm64 features usual rt clang)
	[minimal-arm64]=$(source_recipe arm64)
	[proxy-arm64]="from_backports $(source_recipe arm64 proxy)"
)

# shellcheck source=tests/qemu/own.sh
. "$TOP/tests/qemu/own.sh"
[[ ! ${OWN_KERNEL:-} ]] || choose_own_kernel

check_kernel() {
	[[ -v KERNEL_RECIPE[$1] ]] || die "no kernel '$1': choose from ${KERNELS[*]}"
}

kernel_arch() {
	echo "${1##*-}"
}

kernel_dir() {
	if [[ $1 == own-* ]]; then
		echo "$BUILD/kernels/$1"
	else
		echo "$CACHE/kernels/$1"
	fi
}

kernel_release() {
	basename "$(kernel_dir "$1")"/lib/modules/*
}

fetch_kernel() {
	check_kernel "$1"
	# shellcheck disable=SC2086 # a command and its arguments
	cached "$(kernel_dir "$1")" ${KERNEL_RECIPE[$1]}
}

# unpack_image FLAVOUR DIR
unpack_image() {
	local dir=$2 packages

	mapfile -t packages < <(apt_depends "linux-image-$1" 'linux-(image|base|binary|modules)-[0-9]')
	say "Fetching ${packages[*]}"
	apt_unpack "$dir" "${packages[@]}"
	ln -sr "$(find "$dir" -type f -name 'vmlinuz*' -print -quit)" "$dir/vmlinuz"
	depmod -b "$dir" "$(basename "$dir"/lib/modules/*)" 2>/dev/null
}

# unpack_kernel SUITE ARCH FLAVOUR DIR: a kernel that this machine's compilers suit.
unpack_kernel() {
	local suite=$1 arch=$2 flavour=$3 dir=$4 headers kbuild

	apt_open "$suite" "$arch"
	unpack_image "$flavour" "$dir"
	mapfile -t headers < <(apt_depends "linux-headers-$flavour" 'linux-headers-[0-9]')
	kbuild=$(apt_depends "linux-headers-$flavour" linux-kbuild-)
	apt_unpack "$dir" "${headers[@]}"
	apt_close

	# Kbuild's helper programs run here, whatever the kernel runs on.
	apt_open "$suite" "$(dpkg --print-architecture)"
	apt_unpack "$dir" "$kbuild"
	apt_close

	ln -sr "$dir"/usr/src/linux-headers-*-"$arch" "$dir/headers"
	sed -i "s| /usr/src/| $dir/usr/src/|" "$dir/headers/Makefile"
}

# unpack_backport SUITE ARCH FLAVOUR DIR: a kernel of a later Debian, with its compiler.
unpack_backport() {
	local suite=$1 arch=$2 flavour=$3 dir=$4 root=$4/toolchain headers tools

	apt_open "$suite" "$arch"
	unpack_image "$flavour" "$dir"
	mapfile -t headers < <(apt_depends "linux-headers-$flavour" 'linux-(base|headers)-[0-9]')
	mapfile -t tools < <(apt_depends "linux-headers-$flavour" 'linux-kbuild-|gcc-[0-9]+-.*-gnu$')
	apt_unpack "$root" "${headers[@]}"
	apt_close

	apt_open "$suite" "$(dpkg --print-architecture)"
	apt_unpack_closure "$root" "${tools[@]}" \
		make binutils bash dash coreutils diffutils findutils grep mawk sed
	apt_close

	ln -s mawk "$root/usr/bin/awk"
	mkdir -p "$root"/{dev,proc,tmp}
	ln -s "/usr/src/$(basename "$root"/usr/src/linux-headers-*-"$arch")" "$dir/headers"
}

# kbuild KERNEL ARGUMENT...: run make in that kernel's headers.
kbuild() {
	local dir command clang unshare=(unshare --mount)

	dir=$(kernel_dir "$1")
	command=(make -s -j"$(nproc)" -C "$(readlink -m "$dir/headers")" "${@:2}")
	# Debian's headers would have pahole describe the module, which no test reads.
	command+=(CONFIG_DEBUG_INFO_BTF_MODULES=)
	[[ $(kernel_arch "$1") == arm64 ]] && command+=(ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-)
	# A module needs its kernel's compiler. LLVM in the environment names one outside PATH.
	clang=$(sed -En 's/^CONFIG_CLANG_VERSION=([0-9]+)[0-9]{4}$/\1/p' \
		"$dir/headers/include/config/auto.conf" 2>/dev/null || true)
	[[ ! $clang || ${LLVM:-} ]] || command+=("LLVM=-$clang")

	if [[ ! -d $dir/toolchain ]]; then
		"${command[@]}"
		return
	fi
	((EUID == 0)) || unshare+=(--map-root-user)
	"${unshare[@]}" "$TOP/tests/qemu/enter-root" "$dir/toolchain" "$TOP" "${command[@]}"
}
