# SPDX-License-Identifier: GPL-2.0
# Builds kstall, or kstall-hist if that is asked for.
# Takes CC, PKG_CONFIG, CFLAGS, LDFLAGS (also -static) and O=BUILDDIR.

O ?= .
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

hist_packages := glib-2.0 json-c libelf libtracefs libtraceevent liblzma libzstd zlib
sources := $(filter-out hist/alone.c,$(wildcard *.c */*.c))
static := $(filter -static,$(LDFLAGS))

# Debian has no static libkmod or cminpack. What is in static/ stands in for their users.
ifdef static
sources := $(filter-out capture/loader.c scale/%,$(sources))
packages := $(hist_packages) libdw ncursesw
else
sources := $(filter-out static/%,$(sources))
hist_packages += libkmod
packages := $(hist_packages) libdw ncursesw cminpack
endif

objects := $(sources:%.c=$(O)/%.o) $(O)/render/flame_script.o $(O)/core/path.o
hist_sources := hist/alone.c $(filter cli/% hist/% util/% elf/% format/status.c %/loader.c \
	$(patsubst %,capture/%.c,family instance module target),$(sources))

# The libraries' headers count as system headers: their warnings are not ours.
cppflags = -std=gnu11 -D_GNU_SOURCE -I. -I../include -I../module \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(packages)))
warnings := -Wall -Wextra -Werror -Wshadow -Wmissing-prototypes -Wstrict-prototypes \
	-Wno-unused-parameter -Wno-missing-field-initializers
# The shared libarchive would load libxml2 and ICU at each start, for formats that are not used.
libraries = -l:libarchive.a $(shell $(PKG_CONFIG) $(if $(static),--static) --libs $(packages)) -lm

all: $(O)/kstall $(O)/kstall.1

$(O)/kstall: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -liberty -lprotobuf-nanopb $(libraries)
ifdef static
	@echo "This static kstall has no 'scale' (cminpack)."
endif

$(O)/kstall-hist: packages := $(hist_packages)
$(O)/kstall-hist: $(hist_sources:%.c=$(O)/%.o)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(libraries)

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(cppflags) $(CPPFLAGS) $(warnings) $(CFLAGS) -MMD -MP -c -o $@ $<

# The path is worked out by the module's own code.
$(O)/core/%.o: ../module/core/%.c
	@mkdir -p $(@D)
	$(CC) $(cppflags) $(CPPFLAGS) $(warnings) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/render/flame_script.o: render/flame.js
	@mkdir -p $(@D)
	echo "const char flame_script[] = { $$(od -An -v -tu1 $< | sed 's/[0-9]\b/&,/g') 0 };" | \
		$(CC) $(CFLAGS) -x c -c -o $@ -

# The sources give the commands and the options, since a cross-built tool could not be asked.
$(O)/kstall.1: kstall.1.in cli/options.h $(wildcard commands/* */command.c)
	for name in $$(sed -n 's/^COMMAND(\(.*\))/\1/p' commands/list.h); do \
		sed -nE -e "/^const struct command $${name}_command/,/^}/!d" \
		-e '/^\t\.summary/h; /^\t\.usage/!d; G' \
		-e "s/[^\"]*\"([^\"\\]*).*= \"(.*)\",/.TP\n.BR $$name \" \1\"\n\u\2./; s/-/\\\\-/g; p" \
		$(filter %.c,$^); done | sed '/puts the commands/r /dev/stdin' $< >$@.tmp
	$(CC) -E -P '-DOPTION(id,name,letter,value,syntax,member,help)=letter@name@value@help' \
		-x c cli/options.h | sed -E -e '/@/!d; s/ ?@ ?/@/g; s/"|^0|NULL//g' \
		-e "s/^'(.)'/-\1, /; s/^(.*)@(.*)@(.*)@(.*)/.TP\n.BI \"\1--\2 \" \"\3\"\n\4/" \
		-e 's/-/\\-/g' | sed '/puts the options/r /dev/stdin' $@.tmp >$@ && rm $@.tmp

# What a static checker needs in order to parse the sources.
print-cppflags:
	@echo $(cppflags)

clean:
	$(RM) $(O)/kstall $(O)/kstall-hist $(O)/kstall.1 $(O)/hist/alone.[od] $(objects) $(objects:.o=.d)

.PHONY: all print-cppflags clean

-include $(objects:.o=.d) $(O)/hist/alone.d
