# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2034,SC2004 # kernels.sh declares the lists that this sets
# The kernel that its user has built in OWN_KERNEL, which takes the place of all the test kernels.

# check_own_options FRAGMENT...: guests load what is a module.
check_own_options() {
	local option missing=() fragments

	for option in $(config_options "$@" | cut -d= -f1); do
		# Any real tracer takes the place of this option.
		option=${option/ENABLE_DEFAULT_TRACERS/EVENT_TRACING}
		grep -qx "$option=[ym]" "$KDIR/.config" || missing+=("$option")
	done
	((${#missing[@]})) || return 0
	printf -v fragments '%s,' base "$@"
	die "the kernel in $KDIR lacks ${missing[*]}:" \
		"merge $TOP/tests/qemu/config/{${fragments%,}} into its .config, and build it again."
}

# OWN_USE is "demo" or "test" where it must also have what those use.
choose_own_kernel() {
	local arch file fragments

	KDIR=$OWN_KERNEL
	[[ -f $KDIR/.config ]] || die "no kernel has been configured in $KDIR: it has no .config."
	KDIR=$(realpath "$KDIR")
	case $(grep -xE 'CONFIG_(X86_64|ARM64)=y' "$KDIR/.config") in
	*X86_64*) arch=amd64 ;;
	*ARM64*) arch=arm64 ;;
	*) die "the kernel in $KDIR is for neither x86-64 nor arm64." ;;
	esac
	[[ ${KERNEL:-own-$arch} == "own-$arch" ]] || die "KERNEL and KDIR both name a kernel: give one."
	fragments=("$arch" ${OWN_USE:+features})
	[[ ${OWN_USE:-}/$arch != test/amd64 ]] || fragments+=(x86-cases)
	check_own_options "${fragments[@]}"
	for file in "${IMAGE[$arch]}" Module.symvers modules.order; do
		[[ -f $KDIR/$file ]] || die "$KDIR has no $file: build the kernel and its modules there."
	done
	! grep '^CONFIG_' "$KDIR/.config" | tr -d '"' |
		grep -qvxFf <(tr -d '"' <"$KDIR/include/config/auto.conf") ||
		die "the .config in $KDIR has changed since the kernel was built: build it again."

	DEFAULT_KERNEL=own-$arch
	KERNELS=("$DEFAULT_KERNEL")
	KERNEL_RECIPE[$DEFAULT_KERNEL]="link_own_kernel $arch $(fingerprint "$KDIR" "$(own_files "$arch" |
		(cd "$KDIR" && xargs stat -c %y))")"
}

# own_files ARCH: those that a guest can get, relative to KDIR.
own_files() {
	echo "${IMAGE[$1]}"
	sed -E 's/\.k?o$/.ko/' "$KDIR/modules.order"
}

# link_own_kernel ARCH CHECKSUM DIR: writes nothing to KDIR.
link_own_kernel() {
	local dir=$3 release modules

	release=$(<"$KDIR/include/config/kernel.release")
	modules=$dir/lib/modules/$release
	mkdir -p "$modules/kernel"
	ln -s "$KDIR/${IMAGE[$1]}" "$dir/vmlinuz"
	ln -s "$KDIR" "$dir/headers"
	cp "$KDIR"/modules.{order,builtin,builtin.modinfo} "$modules"
	own_files "$1" | sed 1d | while read -r file; do
		mkdir -p "$modules/kernel/$(dirname "$file")"
		ln -s "$KDIR/$file" "$modules/kernel/$file"
	done
	depmod -b "$dir" "$release"
	# What was built against another tree may look newer than this one.
	rm -rf "${BUILD:?}/own-$1"
}
