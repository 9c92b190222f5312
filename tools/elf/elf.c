// SPDX-License-Identifier: GPL-2.0
#include "elf/elf.h"
#include "util/worker.h"

/* The next section of that type after @section, which may be NULL. */
static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, Elf64_Word type, GElf_Shdr *header)
{
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			break;
	return section;
}

struct elf_file *elf_file_open(const char *root, const char *below)
{
	struct elf_file *binary = arena_new(struct elf_file, 1);
	const char *path = text_of("%s%s", root, below);

	binary->path = intern_take(g_canonicalize_filename(path, NULL));
	binary->fd = foreign_open(root, below, 0, &binary->info);
	if (binary->fd < 0)
		die("cannot open %s: %s; check --binary", path, foreign_error());
	return binary;
}

void elf_file_parse(struct elf_file *binary)
{
	GError *error = NULL;

	binary->elf = elf_begin_bounded(binary->fd, &binary->info, &error);
	if (error)
		die("%s %s", binary->path, error->message);
	if (!binary->elf || !gelf_getehdr(binary->elf, &binary->header))
		die("%s is not an ELF file; give vmlinux, not vmlinuz, and decompress a module",
		    binary->path);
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
