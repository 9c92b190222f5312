// SPDX-License-Identifier: GPL-2.0
/* Finds a build id among ELF notes. The kernel's own parser is not exported. */
#include <linux/elf.h>

#include <kstall/user.h>

#include "buildid.h"

#define NOTE_BUILD_ID 3

/*
 * Writes it to @text in hexadecimal, if there is one. That of Go is written too, but the search is
 * to go on for GNU's. @notes can change while they are read.
 */
bool kst_build_id(char text[KST_BUILD_ID_LEN], const void *notes, ssize_t size)
{
	while (size >= (ssize_t)sizeof(struct elf_note)) {
		const char *name = notes + sizeof(struct elf_note);
		ssize_t name_size, length;
		struct elf_note note;

		memcpy(&note, notes, sizeof(note));
		barrier();
		name_size = ALIGN((size_t)note.n_namesz, 4);
		length = sizeof(note) + name_size + ALIGN((size_t)note.n_descsz, 4);
		if (length <= size && note.n_type == NOTE_BUILD_ID && note.n_descsz &&
		    note.n_descsz <= KST_BUILD_ID_LEN / 2 && note.n_namesz == sizeof("GNU") &&
		    !memcmp(name, "GNU", sizeof("GNU"))) {
			snprintf(text, KST_BUILD_ID_LEN, "%*phN", note.n_descsz, name + name_size);
			return true;
		}
		if (length <= size && note.n_type == KST_GO_NOTE_TYPE &&
		    note.n_descsz >= KST_GO_ID_BYTES && note.n_namesz == sizeof(KST_GO_NOTE_NAME) &&
		    !memcmp(name, KST_GO_NOTE_NAME, sizeof(KST_GO_NOTE_NAME)))
			snprintf(text, KST_BUILD_ID_LEN, "%*phN", KST_GO_ID_BYTES,
				 name + name_size + note.n_descsz - KST_GO_ID_BYTES);
		notes += length;
		size -= length;
	}
	return false;
}
