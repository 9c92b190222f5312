# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A throwaway Debian system in $ROOT: change it through chroot, then boot it.

ROOT=$SCRATCH/debian
ROOT_KERNEL=6.1-amd64

build_dependencies() {
	sed -nE '/^Build-Depends:/,/^[A-Z]/s/^ ([^ ,]+).*/\1/p' "$TOP/debian/control"
}

# bootstrap PACKAGE... DIR: no guest uses the root's own initramfs, so it gets none.
bootstrap() {
	say "Making a Debian root with ${*:1:$#-1}"
	apt_sources bookworm | INITRD=No quietly mmdebstrap --variant=apt --include="${*:1:$#-1}" \
		--dpkgopt=force-unsafe-io bookworm "${!#}/root.tar" -
}

# in_root COMMAND...
in_root() {
	local unshare=(unshare --mount)

	((EUID == 0)) || unshare+=(--map-root-user)
	env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive \
		"${unshare[@]}" "$TOP/tests/qemu/enter-root" "$ROOT" "$SCRATCH/shared" "$@"
}

# The clone has what a commit of this checkout would have, and nothing built.
clone_checkout() {
	mkdir -p "$ROOT/srv/kstall"
	git -C "$TOP" ls-files -z --cached --others --exclude-standard |
		tar -c -C "$TOP" --null --files-from=- --ignore-failed-read |
		tar -x -C "$ROOT/srv/kstall" --no-same-owner
	in_root sh -ec 'cd /srv/kstall; git init -q -b main; git add .
		git -c user.name=test -c user.email= commit -q -m "The checkout"'
	in_root git clone -q file:///srv/kstall /root/kstall
}

# Fills $ROOT, with a clone in /root/kstall, and sets RELEASE to its kernel's.
make_root() {
	local packages dir

	is_native amd64 || skip "the Debian root is for amd64"
	fetch_kernel "$ROOT_KERNEL"
	RELEASE=$(kernel_release "$ROOT_KERNEL")
	mapfile -t packages < <(build_dependencies)
	packages+=(linux-{image,headers}-"$RELEASE" build-essential dkms git mount)
	dir=$CACHE/roots/debian-$(fingerprint "${packages[@]}")
	cached "$dir" bootstrap "${packages[@]}"

	mkdir "$ROOT" "$SCRATCH/shared"
	tar -xf "$dir/root.tar" -C "$ROOT" --no-same-owner --exclude='./dev/*'
	clone_checkout
}

# What an installation may add to.
root_files() {
	(cd "$ROOT" && find etc usr ! -type d | sort)
}

# shellcheck disable=SC2317 # follow_guest calls it
read_verdict() {
	case $1 in
	"@@ end "*) status=${1##* } ;;
	*) echo "$1" ;;
	esac
}

# boot_root TOOL: run booted.sh as the root's first process.
boot_root() {
	local dir=$SCRATCH/guest status=''

	mkdir "$dir"
	stage_root "$ROOT_KERNEL" "$dir/root"
	cat >"$dir/root/plan" <<-EOT
		mount --move /dev /host/dev
		exec switch_root /host /bin/sh /root/kstall/tests/install/booted.sh $1
	EOT
	prepare_guest "$ROOT_KERNEL" icount "$dir" ''
	share host "$ROOT" readonly=on
	set_deadline 300
	follow_guest "$dir" read_verdict || say "Timed out."
	[[ $status ]] || cat "$dir/console"
	assert_eq "the status of the booted root" "$status" 0
}
