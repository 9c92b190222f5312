# SPDX-License-Identifier: GPL-2.0
# Builds the kstall tool. Takes CC, PKG_CONFIG, CFLAGS, LDFLAGS (also -static) and O=BUILDDIR.

O ?= .
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

packages := glib-2.0 json-c libdw libelf libtracefs libtraceevent
sources := $(wildcard *.c */*.c)
static := $(filter -static,$(LDFLAGS))

# Debian has no static libkmod or cminpack. What is in static/ stands in for their users.
ifdef static
sources := $(filter-out capture/loader.c commands/scale.c analysis/usl.c render/scale%,$(sources))
else
sources := $(filter-out static/%,$(sources))
packages += cminpack libkmod
endif

objects := $(sources:%.c=$(O)/%.o) $(O)/render/flame_script.o

# The libraries' headers count as system headers: their warnings are not ours.
cppflags = -std=gnu11 -D_GNU_SOURCE -I. -I../include \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(packages)))
warnings := -Wall -Wextra -Werror -Wshadow -Wmissing-prototypes -Wstrict-prototypes
libraries = $(shell $(PKG_CONFIG) $(if $(static),--static) --libs $(packages)) -liberty -lm

$(O)/kstall: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(libraries)
ifdef static
	@echo "This static kstall has no 'scale' (cminpack), and does not load the module (libkmod)."
endif

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(cppflags) $(CPPFLAGS) $(warnings) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/render/flame_script.o: render/flame.js
	@mkdir -p $(@D)
	echo "const char flame_script[] = { $$(od -An -v -tu1 $< | sed 's/[0-9]\b/&,/g') 0 };" | \
		$(CC) $(CFLAGS) -x c -c -o $@ -

# What a static checker needs in order to parse the sources.
print-cppflags:
	@echo $(cppflags)

clean:
	$(RM) $(O)/kstall $(objects) $(objects:.o=.d)

.PHONY: print-cppflags clean

-include $(objects:.o=.d)
