#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# make install puts everything below DESTDIR and PREFIX, and make uninstall takes just that away.

# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

kernel=$DEFAULT_KERNEL
arch=$(kernel_arch "$kernel")
is_native "$arch" || skip "the installed tool is for $arch"
build_module "$kernel" module
build_tool "$arch"

# It installs what the other tests use, without building that again.
staged() {
	locked "$BUILD/$kernel" make -s -C "$TOP" --old-file=module --old-file=tools \
		module_dir="$BUILD/$kernel/module" tools_dir="$BUILD/$arch/tools" \
		KDIR="$(kernel_dir "$kernel")/headers" DESTDIR="$SCRATCH/stage" PREFIX=/opt/k "$@"
}

files() {
	find stage -type f -printf '%m %P\n' | sort
}

mkdir -p stage/opt/k/bin
install -m 755 /dev/null stage/opt/k/bin/other
staged install

modules=lib/modules/$(kernel_release "$kernel")/updates
assert_eq "the files" "$(files | grep -v /doc/ | sed 's/\.xz$//')" "644 $modules/kstall.ko
644 opt/k/share/bash-completion/completions/kstall
644 opt/k/share/man/man1/kstall.1
755 opt/k/bin/kstall
755 opt/k/bin/other"
diff -r "$TOP/Documentation" stage/opt/k/share/doc/kstall

version=$(stage/opt/k/bin/kstall --version)
assert_eq "the module's release" "kstall $(modinfo -F version stage/"$modules"/kstall.ko*)" "$version"
assert_eq "the packages' release" "$(sed -E 's/[(]([^)]*)[)].*/\1/; q' "$TOP/debian/changelog")" "$version"

staged uninstall
assert_eq "what is left" "$(files)" "755 opt/k/bin/other"

assert_fails staged uninstall KDIR="$SCRATCH/stage" >said
assert_grep 'No kernel headers in .*set KDIR' said
assert_fails staged board >said
assert_grep 'not an arm64 kernel' said
