# SPDX-License-Identifier: GPL-2.0
# Builds a libFuzzer program for each format that the tool reads. Takes O=BUILDDIR.

O ?= .
TOOLS := ../../tools
FORMATS := snapshot folded hist table

# Tracing comparisons would feed addresses into the inputs, and so make each run different.
sanitizers := -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	-fno-sanitize-coverage=trace-cmp,stack-depth
packages := cminpack glib-2.0 json-c libdw libelf zlib libarchive
flags := -std=gnu11 -D_GNU_SOURCE -DARENA_BLOCK=0 -I$(TOOLS) -I../../include -I../../module \
	-Wall -Werror -gline-tables-only -fexceptions \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(packages))) $(sanitizers)
libraries := $(shell pkg-config --libs $(packages)) -liberty -lprotobuf-nanopb -lm

# Only what a program needs is taken from the archive.
sources := $(filter-out %/command.c,$(wildcard $(patsubst %,$(TOOLS)/%/*.c, \
	analysis elf export format recording render scale symbols util))) \
	$(wildcard $(patsubst %,$(TOOLS)/hist/%.c,distribution histogram view*))
objects := $(sources:$(TOOLS)/%.c=$(O)/tools/%.o) $(O)/core/path.o

all: $(FORMATS:%=$(O)/%)

# ASan in clang 14 can't start a position-independent program under wide ASLR.
$(FORMATS:%=$(O)/%): $(O)/%: $(O)/%.o $(O)/harness.o $(O)/refusal.o $(O)/stacks.o $(O)/tools.a
	clang++ $(sanitizers) -no-pie -fuse-ld=lld -Wl,--wrap=refuse_input -o $@ $^ $(libraries)

$(O)/snapshot: $(O)/mutate.o

$(O)/tools.a: $(objects)
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/tools/%.o: $(TOOLS)/%.c Makefile
	@mkdir -p $(@D)
	clang $(flags) -MMD -MP -c -o $@ $<

$(O)/core/%.o: ../../module/core/%.c Makefile
	@mkdir -p $(@D)
	clang $(flags) -MMD -MP -c -o $@ $<

$(O)/%.o: %.c Makefile
	@mkdir -p $(@D)
	clang $(flags) -MMD -MP -c -o $@ $<

$(O)/refusal.o: refusal.cc Makefile
	@mkdir -p $(@D)
	clang++ -Wall -Werror $(sanitizers) -c -o $@ $<

.PHONY: all

-include $(wildcard $(O)/*.d) $(objects:.o=.d)
