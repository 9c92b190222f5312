// SPDX-License-Identifier: GPL-2.0
/* libelf allocates whatever a file's headers ask for, so they are weighed first. */
#include "elf/elf.h"

#define MAX_GIB 4
/* Holes and compression cost a file's maker nothing, so they may add only this much. */
#define FREE_BYTES (8 << 20)
#define MAX_INFLATION 32

static u64 allowance(int fd, const struct stat *info)
{
	/* Not every file system counts blocks. */
	bool has_holes = lseek(fd, 0, SEEK_HOLE) < info->st_size;
	u64 stored = has_holes ? (u64)info->st_blocks * 512 : (u64)info->st_size;

	lseek(fd, 0, SEEK_SET);
	return MIN(FREE_BYTES + stored * MAX_INFLATION, (u64)MAX_GIB << 30);
}

static const char *name_of(Elf *elf, const GElf_Shdr *header)
{
	size_t names;

	return elf_getshdrstrndx(elf, &names) ? "" : elf_strptr(elf, names, header->sh_name) ?: "";
}

/* 0 unless the section is compressed, in the standard's way or in GNU's older one. */
static u64 unpacked_size(Elf *elf, int fd, const GElf_Shdr *header)
{
	bool is_64 = gelf_getclass(elf) == ELFCLASS64;
	const Elf_Data *data;
	char gnu[4 + sizeof(guint64)];
	guint64 size;

	if (header->sh_flags & SHF_COMPRESSED) {
		data = elf_getdata_rawchunk(elf, (off_t)header->sh_offset,
					    is_64 ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr),
					    ELF_T_CHDR);
		if (!data)
			return 0;
		return is_64 ? ((Elf64_Chdr *)data->d_buf)->ch_size :
			       ((Elf32_Chdr *)data->d_buf)->ch_size;
	}
	if (pread(fd, gnu, sizeof(gnu), (off_t)header->sh_offset) != sizeof(gnu) ||
	    memcmp(gnu, "ZLIB", 4) != 0 || !g_str_has_prefix(name_of(elf, header), ".z"))
		return 0;
	memcpy(&size, gnu + 4, sizeof(size));
	return GUINT64_FROM_BE(size);
}

static bool sections_fit(Elf *elf, int fd, u64 file_size, u64 left)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section))) {
		u64 size;

		/* libelf itself refuses a section that ends beyond the file. */
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS ||
		    header.sh_size > file_size)
			continue;
		size = MAX(header.sh_size, unpacked_size(elf, fd, &header));
		if (size > left)
			return false;
		left -= size;
	}
	return true;
}

Elf *elf_begin_bounded(int fd, const struct stat *info)
{
	u64 limit = allowance(fd, info);

	if ((u64)info->st_size <= limit) {
		Elf *elf;

		/* Read, not mapped: a file that shrinks would raise SIGBUS. */
		elf_version(EV_CURRENT);
		errno = 0;
		elf = elf_begin(fd, ELF_C_READ, NULL);
		if (elf_kind(elf) != ELF_K_ELF || sections_fit(elf, fd, info->st_size, limit))
			return elf;
		elf_end(elf);
	}
	errno = EFBIG;
	return NULL;
}

Elf_Scn *elf_section_named(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header))
		if (!strcmp(name_of(elf, &header), name))
			return section;
	return NULL;
}

struct elf_file *elf_file_open(const char *root, const char *below, const char *fix)
{
	struct elf_file *file = arena_new(struct elf_file, 1);
	const char *path = text_of("%s%s", root, below);

	file->path = intern_take(g_canonicalize_filename(path, NULL));
	file->fd = foreign_open(root, below, 0, &file->info);
	if (file->fd < 0)
		die("cannot open %s: %s; %s", path, foreign_error(), fix);
	return file;
}

bool elf_file_parse(struct elf_file *file)
{
	file->elf = elf_begin_bounded(file->fd, &file->info);
	if (!file->elf && errno == EFBIG)
		die("%s is larger than the limit of %d GiB, or of %d times its size on disk; give a stripped copy",
		    file->path, MAX_GIB, MAX_INFLATION);
	return gelf_getehdr(file->elf, &file->header);
}

GArray *elf_add_symbols(Elf *elf, GArray *extents, bool only_functions)
{
	Elf_Scn *table = elf_section_named(elf, ".symtab") ?: elf_section_named(elf, ".dynsym");
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Shdr header;
	GElf_Sym symbol;

	for (int i = 0; gelf_getshdr(table, &header) && gelf_getsym(data, i, &symbol); i++) {
		struct extent extent = { symbol.st_value, symbol.st_size,
					 elf_strptr(elf, header.sh_link, symbol.st_name),
					 symbol.st_shndx, false };

		if (extent.name && extent.section != SHN_UNDEF &&
		    (!only_functions || GELF_ST_TYPE(symbol.st_info) == STT_FUNC))
			g_array_append_val(extents, extent);
	}
	return extents;
}

const char *elf_code_section(Elf *elf, size_t index, GElf_Shdr *header)
{
	return gelf_getshdr(elf_getscn(elf, index), header) && header->sh_flags & SHF_EXECINSTR ?
		       name_of(elf, header) :
		       NULL;
}
