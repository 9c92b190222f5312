# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local
OUT ?= out

# KERNEL names test kernels and T names tests: see Documentation/testing.md.
export KERNEL T

# Where the module and the tool are built.
module_dir := $(CURDIR)/module
tools_dir := $(CURDIR)/tools

# $(call defined,MACRO,HEADER): the string that it stands for.
defined = $(shell sed -n 's/^.define $1 "\(.*\)"/\1/p' $2)
version = $(call defined,KST_VERSION,include/kstall/snapshot.h)
release = $(call defined,UTS_RELEASE,$(KDIR)/include/generated/utsrelease.h)

# The module includes ../include, so a copy of its source needs both directories.
module_sources = $(shell find module include -name 'Kbuild*' -o -name '*.[chS]' ! -name '*.mod.c')

bindir = $(DESTDIR)$(PREFIX)/bin
datadir = $(DESTDIR)$(PREFIX)/share

# Guests boot the kernel in KDIR if the command line names one.
ifeq ($(origin KDIR),command line)
shell demo test test-full stress: export OWN_KERNEL = $(KDIR)
demo: export OWN_USE = demo
test test-full stress: export OWN_USE = test
own_packages = $(if $(shell grep -sx CONFIG_ARM64=y "$(KDIR)/.config"),arm64)
endif

# A staged tree gets its module index from whoever unpacks it.
depmod = $(if $(DESTDIR),,depmod $(release))

all: module tools

headers:
	@test -f $(KDIR)/include/generated/utsrelease.h || \
		{ echo "No kernel headers in $(KDIR): install them, or set KDIR."; exit 1; }

# ARCH and CROSS_COMPILE reach kbuild by themselves.
module: headers
	$(MAKE) -C $(KDIR) M=$(module_dir) modules

tools:
	$(MAKE) -C tools O=$(tools_dir) $(if $(CROSS_COMPILE),CC=$(CROSS_COMPILE)gcc)

install: install-module install-tools

# Kbuild's own depmod step wants a System.map, which Debian's headers lack.
install-module: module
	$(MAKE) -C $(KDIR) M=$(module_dir) INSTALL_MOD_PATH="$(abspath $(DESTDIR))" \
		INSTALL_MOD_DIR=updates DEPMOD=true modules_install
	$(depmod)

install-tools: tools
	install -D $(tools_dir)/kstall "$(bindir)/kstall"
	install -Dm644 $(tools_dir)/kstall.1 "$(datadir)/man/man1/kstall.1"
	install -Dm644 tools/completion.sh "$(datadir)/bash-completion/completions/kstall"
	find Documentation -type f -printf '%P\n' | \
		xargs -I{} install -Dm644 Documentation/{} "$(datadir)/doc/kstall/{}"

uninstall: uninstall-module uninstall-tools

# Kbuild may have compressed it.
uninstall-module: headers
	$(RM) "$(DESTDIR)/lib/modules/$(release)"/updates/kstall.ko*
	$(depmod)

uninstall-tools:
	$(RM) "$(bindir)/kstall" "$(datadir)/man/man1/kstall.1" \
		"$(datadir)/bash-completion/completions/kstall"
	$(RM) -r "$(datadir)/doc/kstall"

# Into DESTDIR, for a build elsewhere.
copy-module-sources:
	mkdir -p "$(DESTDIR)"
	@cp --preserve=timestamps --parents $(module_sources) "$(DESTDIR)"

# dpkg-buildpackage writes beside the source, so it gets a copy.
deb:
	$(RM) -r build/deb
	mkdir -p build/deb/kstall $(OUT)
	cp -r CHANGELOG.md Makefile Documentation debian include module tools build/deb/kstall
	cd build/deb/kstall && dpkg-buildpackage --build=binary --no-sign
	cp build/deb/kstall_$(version)_*.deb build/deb/kstall-dkms_$(version)_all.deb $(OUT)

board: CROSS_COMPILE ?= aarch64-linux-gnu-
board: headers
	@grep -qsx CONFIG_ARM64=y $(KDIR)/include/config/auto.conf || \
		{ echo "$(KDIR) is not an arm64 kernel: set KDIR to the board's."; exit 1; }
	$(MAKE) copy-module-sources DESTDIR=build/board
	$(MAKE) module module_dir=$(CURDIR)/build/board/module \
		ARCH=arm64 CROSS_COMPILE=$(CROSS_COMPILE)
	root=$(or $(abspath $(SYSROOT)),$$(tests/qemu/sysroot)) && \
	PKG_CONFIG_SYSROOT_DIR=$$root \
	PKG_CONFIG_LIBDIR=$$root/usr/lib/aarch64-linux-gnu/pkgconfig:$$root/usr/lib/pkgconfig \
	$(MAKE) -C tools O=$(CURDIR)/build/board/tools LDFLAGS=-static \
		CC="$(CROSS_COMPILE)gcc --sysroot=$$root"
	mkdir -p $(OUT)/board
	$(CROSS_COMPILE)strip --strip-debug -o $(OUT)/board/kstall.ko build/board/module/kstall.ko
	$(CROSS_COMPILE)strip -o $(OUT)/board/kstall build/board/tools/kstall

test:
	@tests/install-packages guest test
	@tests/run

test-full:
	@tests/install-packages guest test full
	@tests/run --full

stress:
	@tests/install-packages guest test
	@STRESS=long T="$${T:-stress-*}" tests/run --full

lint:
	@tests/install-packages guest test
	@T='lint-*' tests/run

shell:
	@tests/install-packages guest $(own_packages)
	@tests/qemu/run $(KERNEL:%=-k %) $(MACHINE:%=-m %) -n tool

demo:
	@tests/install-packages guest $(own_packages)
	@tests/demo/run

bench:
	@tests/install-packages guest bench
	@tests/bench/run

clean:
	$(MAKE) -C tools clean
	if test -d $(KDIR); then $(MAKE) -C $(KDIR) M=$(CURDIR)/module clean; fi
	$(RM) -r build

.PHONY: all module tools test test-full stress lint shell demo bench clean
.PHONY: headers copy-module-sources deb board
.PHONY: install install-module install-tools uninstall uninstall-module uninstall-tools
