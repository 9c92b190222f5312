# SPDX-License-Identifier: GPL-2.0
# chain.c, built in each of the ways that an unwinder has to cope with.

O ?= .
TRIPLET := $(shell $(CC) -dumpmachine)
GO := /usr/lib/go-1.19/bin/go
LLD := $(realpath $(shell command -v ld.lld))
CFLAGS := -O2 -g -Wall -Werror -D_GNU_SOURCE -pthread -fomit-frame-pointer \
	  -fno-optimize-sibling-calls -Wl,--build-id

flags-pie := -fPIE -pie
flags-fp := -fno-omit-frame-pointer
flags-static := -static -DSTATIC
flags-lld := -B$(dir $(LLD)) -fuse-ld=lld
flags-pac := -fno-omit-frame-pointer -mbranch-protection=standard
flags-plugin := -shared -fPIC -DPLUGIN

BUILT := pie fp static plugin $(if $(LLD),lld) $(if $(filter aarch64%,$(TRIPLET)),pac)
DERIVED := stripped corrupt bare $(if $(filter x86%,$(TRIPLET)),compat thrower musl \
	$(if $(wildcard $(GO)),gopher cgopher))

all: $(addprefix $(O)/,$(BUILT) $(DERIVED))

$(addprefix $(O)/,$(BUILT)): chain.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(flags-$(@F)) -o $@ $<

$(O)/stripped: $(O)/pie
	$(TRIPLET)-objcopy --only-keep-debug $< $@.debug
	$(TRIPLET)-objcopy --strip-all --add-gnu-debuglink=$@.debug $< $@

# It runs, but its unwind table is text and its section headers are cut off.
$(O)/corrupt: $(O)/pie
	head -c -700 $< >$@
	dd if=chain.c of=$@ bs=1 count=600 conv=notrunc status=none \
		seek=$$((0x$$($(TRIPLET)-objdump -h $< | awk '$$2 == ".eh_frame" { print $$6 }')))
	chmod +x $@

$(O)/bare: bare.c
	@mkdir -p $(@D)
	$(CC) -static -nostdlib -Wl,-e,start,--build-id -o $@ $<

$(O)/compat: compat.c
	@mkdir -p $(@D)
	$(CC) -m32 -O2 -static -nostdlib -fno-pie -Wl,-e,start -o $@ $<

$(O)/thrower: thrower.cc
	@mkdir -p $(@D)
	$(TRIPLET)-g++ -O2 -Wall -Werror -o $@ $<

# The kernel's headers are the same for any C library.
$(O)/musl: $(addprefix ../workloads/,main.c util.c futexes.c workload.h)
	@mkdir -p $(@D)
	musl-gcc -O2 -static -D_GNU_SOURCE -idirafter /usr/include -idirafter /usr/include/$(TRIPLET) \
		-o $@ $(filter %.c,$^)

$(O)/gopher $(O)/cgopher: $(wildcard gopher/*.go)
	cd gopher && GO111MODULE=off GOCACHE=$(abspath $(O))/../go-cache \
		CGO_ENABLED=$(if $(filter c%,$(@F)),1,0) $(GO) build -buildvcs=false -o $(abspath $@)

.PHONY: all
