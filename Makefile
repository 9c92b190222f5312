# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build

# KERNEL names test kernels and T names tests: see Documentation/testing.md.
export KERNEL T

all: module tools

# ARCH and CROSS_COMPILE reach kbuild by themselves.
module:
	@test -d $(KDIR) || { echo "No kernel headers in $(KDIR): install them, or set KDIR."; exit 1; }
	$(MAKE) -C $(KDIR) M=$(CURDIR)/module modules

tools:
	$(MAKE) -C tools $(if $(CROSS_COMPILE),CC=$(CROSS_COMPILE)gcc)

test:
	@tests/install-packages guest test
	@tests/run

test-full:
	@tests/install-packages guest test
	@tests/run --full

stress:
	@tests/install-packages guest test
	@STRESS=long T="$${T:-stress-*}" tests/run --full

lint:
	@tests/install-packages guest test
	@T='lint-*' tests/run

shell:
	@tests/install-packages guest
	@tests/qemu/run $(KERNEL:%=-k %) $(MACHINE:%=-m %) -n tool

demo:
	@tests/install-packages guest
	@tests/demo/run

bench:
	@tests/install-packages guest bench
	@tests/bench/run

clean:
	$(MAKE) -C tools clean
	if test -d $(KDIR); then $(MAKE) -C $(KDIR) M=$(CURDIR)/module clean; fi
	$(RM) -r build

.PHONY: all module tools test test-full stress lint shell demo bench clean
