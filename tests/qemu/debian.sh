# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpack Debian packages of any suite and architecture, without being root and
# without touching the machine's own apt state.

# mirror LABEL: the address that this machine's apt has for that archive.
mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --no-release-info --format '$(REPO_URI)' |
		grep -E "/$1/?\$" | sed -n 1p ||
		die "apt has no source for the $1 archive"
}

# Backports come with the release that they build on, releases with their fixes.
apt_sources() {
	local suite=$1 deb="deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"

	echo "$deb $(mirror debian) $suite main"
	case $suite in
	*-backports) echo "$deb $(mirror debian) ${suite%-*} main" ;;
	*) echo "$deb $(mirror debian-security) $suite-security main" ;;
	esac
}

# apt_open SUITE ARCH: point apt at a private state in which nothing is installed.
apt_open() {
	APT_STATE=$(mktemp -d -t kstall-apt.XXXXXX)
	mkdir -p "$APT_STATE"/{lists,archives}/partial "$APT_STATE/empty"
	touch "$APT_STATE/status"
	apt_sources "$1" >"$APT_STATE/sources.list"
	APT_OPTIONS=(
		-o "APT::Architecture=$2" -o "APT::Architectures=$2"
		-o "APT::Sandbox::User=$(id -un)" -o APT::Install-Recommends=false
		-o Acquire::Languages=none -o Acquire::Retries=3 -o Acquire::GzipIndexes=false
		-o "Dir::Etc::SourceList=$APT_STATE/sources.list"
		-o "Dir::Etc::SourceParts=$APT_STATE/empty"
		-o "Dir::State::Lists=$APT_STATE/lists" -o "Dir::State::Status=$APT_STATE/status"
		-o "Dir::Cache=$APT_STATE" -o "Dir::Cache::PkgCache=pkgcache.bin"
		-o Debug::NoLocking=true
	)
	[[ $1 != *-backports ]] || APT_OPTIONS+=(-t "$1")
	quietly apt-get "${APT_OPTIONS[@]}" --error-on=any update
}

apt_close() {
	rm -rf "$APT_STATE"
}

# apt_depends PACKAGE PATTERN: the names in its dependency tree that match.
apt_depends() {
	apt-cache "${APT_OPTIONS[@]}" depends --recurse --important "$1" | grep -E "^($2)"
}

# apt_unpack DIR PACKAGE...: unpack these packages alone.
apt_unpack() {
	(cd "$APT_STATE/archives" && quietly apt-get "${APT_OPTIONS[@]}" download "${@:2}")
	extract_archives "$1"
}

# apt_unpack_closure DIR PACKAGE...: unpack them with all that they depend on.
apt_unpack_closure() {
	quietly apt-get "${APT_OPTIONS[@]}" --yes --download-only install "${@:2}"
	extract_archives "$1"
}

extract_archives() {
	local root=$1 dir deb

	for dir in bin sbin lib lib64; do
		mkdir -p "$root/usr/$dir"
		ln -sfT "usr/$dir" "$root/$dir"
	done
	for deb in "$APT_STATE"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -C "$root" --keep-directory-symlink --no-same-owner \
				--exclude=./usr/share/{doc,locale,man}
		rm "$deb"
	done
}

# unpack_root SUITE ARCH PACKAGE... DIR: a root in which these packages can run.
unpack_root() {
	say "Fetching for $2: ${*:3:$#-3}"
	apt_open "$1" "$2"
	apt_unpack_closure "${!#}" "${@:3:$#-3}"
	apt_close
}
