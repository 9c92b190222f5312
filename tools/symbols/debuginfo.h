/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds a binary's debug files. libdwfl would open whatever path the binary names, and map it. So
 * the files are chosen and opened here, and libdwfl only checks their build id or checksum. For workers.
 */
#ifndef KSTALL_SYMBOLS_DEBUGINFO_H
#define KSTALL_SYMBOLS_DEBUGINFO_H

#include "symbols/binary.h"

/* For Dwfl_Callbacks, whose debuginfo_path must be "". */
int debuginfo_find(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		   const char *file_name, const char *link, GElf_Word crc, char **found_name);

/*
 * Where .eh_frame has a gap, libdwfl unpacks a whole debug file in search of .debug_frame, and
 * stacks pile up meanwhile. So a worker that unwinds gets only local files that have that section.
 */
void debuginfo_set_unwinding(void);

/* Whether the binary's DWARF is all at hand. Nothing but its unwind tables may be read if not. */
bool debuginfo_has_dwarf(struct binary *binary);

#endif
