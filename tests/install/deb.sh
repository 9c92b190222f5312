#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The packages install in a clean Debian root, where DKMS builds a module that kstall loads.
# needs: slow
# timeout: 1800

# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/install/root.sh
. "$TOP/tests/install/root.sh"

make_root
beside=$(ls -A "$ROOT/root")
in_root make -C /root/kstall deb
assert_eq "what is beside the clone" "$(ls -A "$ROOT/root")" "$beside"
assert_eq "changes to the clone" "$(in_root git -C /root/kstall status --porcelain)" ""

# Of what the build needed, only what the packages depend on stays.
in_root sh -ec "apt-mark auto \$(apt-mark showmanual) >/dev/null
	apt-mark manual apt mount linux-image-$RELEASE linux-headers-$RELEASE
	apt-get --yes --quiet --autoremove --purge --no-install-recommends \
		-o APT::AutoRemove::RecommendsImportant=false \
		-o APT::AutoRemove::SuggestsImportant=false \
		-o APT::Sandbox::User=root install /root/kstall/out/*.deb"
assert_fails test -e "$ROOT/usr/include/glib-2.0"

version=$(in_root kstall --version)
in_root dkms status >built
assert_grep "^kstall/${version#kstall }, $RELEASE, x86_64: installed" built
in_root dpkg --listfiles kstall >files
for file in man/man1/kstall.1.gz bash-completion/completions/kstall doc/kstall/install.md; do
	assert_grep "^/usr/share/$file$" files
done

boot_root /usr/bin/kstall

in_root dpkg --purge kstall kstall-dkms
assert_eq "what a purge leaves" "$(cd "$ROOT" && find etc usr var/lib/dkms -name 'kstall*')" ""
assert_no_grep kstall "$ROOT/usr/lib/modules/$RELEASE/modules.dep"
