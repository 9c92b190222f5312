// SPDX-License-Identifier: GPL-2.0
#include "elf/elf.h"

#include <string.h>
#include <unistd.h>

#include "elf/bounds.h"
#include "util/foreign.h"
#include "util/message.h"
#include "util/text.h"

/* The next section of that type after @section, which may be NULL. */
static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, Elf64_Word type, GElf_Shdr *header)
{
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			break;
	return section;
}

static char *build_id_in(Elf_Data *notes)
{
	size_t next = 0, name, content;
	GElf_Nhdr note;

	while (notes && (next = gelf_getnote(notes, next, &note, &name, &content))) {
		const unsigned char *bytes = notes->d_buf;

		if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    note.n_descsz > BUILD_ID_MAX_BYTES ||
		    memcmp(bytes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0)
			continue;
		return text_hex(bytes + content, note.n_descsz);
	}
	return NULL;
}

struct elf_file *elf_file_open(const char *root, const char *below)
{
	struct elf_file *binary = g_new0(struct elf_file, 1);
	g_autofree char *path = g_strconcat(root, below, NULL);

	binary->path = g_canonicalize_filename(path, NULL);
	binary->fd = foreign_open(root, below, 0, &binary->info);
	if (binary->fd < 0)
		die("cannot open %s: %s; check --binary", path, foreign_error());
	return binary;
}

void elf_file_parse(struct elf_file *binary)
{
	Elf_Scn *section = NULL;
	GError *error = NULL;
	GElf_Shdr header;

	binary->elf = elf_begin_bounded(binary->fd, &binary->info, &error);
	if (error)
		die("%s %s", binary->path, error->message);
	if (!binary->elf || !gelf_getehdr(binary->elf, &binary->header))
		die("%s is not an ELF file; give vmlinux, not vmlinuz, and decompress a module",
		    binary->path);

	while (!binary->build_id &&
	       (section = next_section(binary->elf, section, SHT_NOTE, &header)))
		binary->build_id = build_id_in(elf_getdata(section, NULL));
}

void elf_file_close(struct elf_file *binary)
{
	close(binary->fd);
	g_free(binary->path);
	g_free(binary);
}

void elf_file_require_build_id(const struct elf_file *binary, const char *build_id)
{
	if (!binary->build_id || g_ascii_strcasecmp(binary->build_id, build_id))
		die("%s has the build id %s, but the recording has %s; give the binary that ran",
		    binary->path, binary->build_id ?: "none", build_id);
}

/* NULL unless the section holds code. */
static const char *code_section_name(Elf *elf, size_t index)
{
	GElf_Shdr header;
	size_t names;

	if (!gelf_getshdr(elf_getscn(elf, index), &header) || !(header.sh_flags & SHF_EXECINSTR) ||
	    elf_getshdrstrndx(elf, &names))
		return NULL;
	return elf_strptr(elf, names, header.sh_name);
}

GArray *elf_file_find_functions(const struct elf_file *binary, const char *name)
{
	GArray *found = g_array_new(false, false, sizeof(struct code_range));
	GElf_Shdr header = {};
	GElf_Sym symbol;
	Elf_Scn *table = next_section(binary->elf, NULL, SHT_SYMTAB, &header) ?:
				 next_section(binary->elf, NULL, SHT_DYNSYM, &header);
	Elf_Data *symbols = elf_getdata(table, NULL);

	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		struct code_range range = { NULL, symbol.st_value, symbol.st_size };

		if (g_strcmp0(elf_strptr(binary->elf, header.sh_link, symbol.st_name), name))
			continue;
		range.section = code_section_name(binary->elf, symbol.st_shndx);
		if (range.section)
			g_array_append_val(found, range);
	}
	return found;
}

struct code_range elf_file_range_at(const struct elf_file *binary, u64 offset, u64 size)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = next_section(binary->elf, section, SHT_PROGBITS, &header))) {
		const char *name = code_section_name(binary->elf, elf_ndxscn(section));

		if (name && offset - header.sh_offset < header.sh_size)
			return (struct code_range){ name,
						    header.sh_addr + offset - header.sh_offset,
						    size };
	}
	die("%s has no code at the offset %#llx; give the program itself, not its debug file",
	    binary->path, offset);
}
