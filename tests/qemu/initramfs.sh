# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A guest's root file system: busybox, drivers, and what this tree builds.

# shellcheck source=tests/qemu/build.sh
. "$TOP/tests/qemu/build.sh"

# The kernel's own modules that a guest can modprobe.
DRIVERS=(
	virtio_pci virtio_console virtio_blk 9pnet_virtio 9p
	configfs null_blk ext4 zram lzo-rle lz4 vhost_vsock
)

# Only x86 cases use these.  Debian's arm64 kernels lack scsi_debug.
declare -A ARCH_DRIVERS=([amd64]="nvme sd_mod dm_mod xfs btrfs scsi_debug")

# Those that the kernel has. One that is built here has no modules but those that guests want.
drivers_of() {
	local modules=("$(kernel_dir "$1")"/lib/modules/*/modules.order) names

	names=$(sed 's|.*/||; s/\.k\?o$//; y/-/_/' "${modules[@]}")
	[[ ${KERNEL_RECIPE[$1]} == *build_kernel* ]] ||
		names=$(xargs -n1 <<<"${DRIVERS[*]} ${ARCH_DRIVERS[$(kernel_arch "$1")]:-}" |
			tr - _ | grep -xF "$names" || true)
	xargs <<<"virtio_pci $names"
}

# stage_base KERNEL DRIVER... DIR: the part that no change to this tree affects.
stage_base() {
	local kernel=$1 root=${!#} arch dir release file copy

	arch=$(kernel_arch "$kernel")
	dir=$(kernel_dir "$kernel")
	release=$(kernel_release "$kernel")
	cached "$CACHE/roots/busybox-$arch" unpack_root bookworm "$arch" busybox-static

	mkdir -p "$root"/{bin,dev,etc,host,mnt,out,proc,root,run,sys,tmp,usr,var}
	mkdir -p "$root/lib/modules/$release/updates"
	cp "$CACHE/roots/busybox-$arch/bin/busybox" "$root/bin"
	ln -s busybox "$root/bin/sh"
	cp "$dir/lib/modules/$release"/modules.{order,builtin,builtin.modinfo} \
		"$root/lib/modules/$release"

	# Decompressing is far quicker here than under emulation.
	modprobe -C /dev/null -d "$dir" -S "$release" -a --show-depends "${@:2:$#-2}" |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | while read -r file; do
		copy=$root/lib/modules/$release/$(basename "$file" .xz)
		xz -dcf "$file" >"$copy"
	done

	# Where dynamically linked programs look, once /usr is mounted.
	ln -s usr/lib64 usr/sbin "$root"
	ln -s "/usr/lib/${TRIPLET[$arch]}" /usr/lib/ld-linux-aarch64.so.1 "$root/lib"
	ln -s /host/etc/alternatives "$root/etc"
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/sh >"$root/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$root/etc/group"
}

# copy_built FILE DIR: what was not built is left out, and fails the cases that use it.
copy_built() {
	[[ ! -e $1 ]] || cp -r "$1" "$2"
}

# stage_root KERNEL DIR: the caller adds DIR/plan, the script that init runs.
stage_root() {
	local kernel=$1 root=$2 base programs modules drivers

	fetch_kernel "$kernel"
	read -ra drivers <<<"$(drivers_of "$kernel")"
	base=$(kernel_dir "$kernel")/initramfs-$(fingerprint "${drivers[@]}")
	programs=$BUILD/$(kernel_arch "$kernel")
	cached "$base" stage_base "$kernel" "${drivers[@]}"
	cp -a "$base" "$root"
	modules=$root/lib/modules/$(kernel_release "$kernel")

	locked "$BUILD/$kernel" copy_built "$BUILD/$kernel/module/kstall.ko" "$modules/updates"
	locked "$BUILD/$kernel" copy_built "$BUILD/$kernel/tests/module/kstall_test.ko" \
		"$modules/updates"
	# Its debug information would take a quarter of the smallest guest's memory.
	find "$modules/updates" -name kstall.ko \
		-exec "${TRIPLET[$(kernel_arch "$kernel")]}-strip" --strip-debug {} +
	locked "$programs" copy_built "$programs/workload" "$root/bin"
	locked "$programs/tools" copy_built "$programs/tools/kstall" "$root/bin"
	locked "$programs/tools" copy_built "$programs/programs" "$root"
	depmod -b "$root" "${modules##*/}"

	cp "$TOP/tests/qemu/init" "$root"
	ln -s /usr/lib/terminfo "$root/lib"
	mkdir "$root/tests"
	cp -r "$TOP/tests/guest/lib" "$root/tests"
	find "$TOP/tests/guest" -name lib -prune -o -name '*.sh' -exec cp -t "$root/tests" {} +
	install -Dt "$root/pages" "$TOP/README.md" "$TOP/Documentation/guide.md"
	printf '%s\n' "KERNEL=$kernel" "STRESS=${STRESS:-short}" >"$root/etc/guest"
}

# pack_root DIR: write the archive to stdout.
pack_root() {
	(cd "$1" && find . | cpio --quiet -o -H newc -R 0:0)
}
