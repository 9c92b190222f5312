# SPDX-License-Identifier: GPL-2.0
# One static program, so that it runs in a guest that has only busybox.

O ?= .
CFLAGS := -O2 -g -Wall -Wextra -Wno-unused-parameter -Werror -D_GNU_SOURCE \
	  -fno-omit-frame-pointer -pthread

# sys/sdt.h serves every architecture, but Debian files it under this machine's.
CFLAGS += -idirafter /usr/include/$(shell gcc -print-multiarch)

OBJECTS := $(patsubst %.c,$(O)/workloads/%.o,$(wildcard *.c))

$(O)/workload: $(OBJECTS)
	$(CC) $(CFLAGS) -static -o $@ $^

$(O)/workloads/%.o: %.c $(wildcard *.h) Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<
