// SPDX-License-Identifier: GPL-2.0
#include "capture/binary.h"

#include <string.h>
#include <unistd.h>

#include "binary/bounds.h"
#include "util/foreign.h"
#include "util/message.h"

#define NT_STAPSDT 3

#ifdef __aarch64__
#define THIS_MACHINE EM_AARCH64
#else
#define THIS_MACHINE EM_X86_64
#endif

struct binary {
	int fd;
	Elf *elf;
};

/* Followed by the provider, the name and the arguments, as strings. */
struct marker_note {
	u64 address;
	u64 base;
	u64 semaphore;
};

struct binary *binary_open(const char *path)
{
	struct binary *binary = g_new(struct binary, 1);
	GError *error = NULL;
	GElf_Ehdr header;
	struct stat info;

	binary->fd = foreign_open("", path, 0, &info);
	if (binary->fd < 0)
		die("cannot open %s: %s; name a program or a library by its path", path,
		    foreign_error());
	binary->elf = elf_begin_bounded(binary->fd, &info, &error);
	if (error)
		die("%s %s", path, error->message);
	if (!gelf_getehdr(binary->elf, &header) || header.e_machine != THIS_MACHINE ||
	    header.e_ident[EI_CLASS] != ELFCLASS64)
		die("%s is not 64-bit ELF for this machine; name a program or a library", path);
	return binary;
}

void binary_close(struct binary *binary)
{
	elf_end(binary->elf);
	close(binary->fd);
	g_free(binary);
}

/* 0 unless @address is loaded from the file. */
static u64 file_offset(const struct binary *binary, u64 address)
{
	GElf_Phdr segment;

	for (int i = 0; address && gelf_getphdr(binary->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			return address - segment.p_vaddr + segment.p_offset;
	return 0;
}

static void add_site(const struct binary *binary, GArray *sites, u64 address, u64 semaphore)
{
	struct site new = { file_offset(binary, address), file_offset(binary, semaphore) }, *site;

	for_each_row(site, sites)
		if (site->offset == new.offset)
			return;
	if (new.offset && sites->len <= MAX_SITES)
		g_array_append_val(sites, new);
}

static bool is_named(const char *symbol, const char *name)
{
	size_t length = strlen(name) - 1;

	/* What follows a dot is a piece of a function, such as its cold part. */
	if (name[length] == '*')
		return !strncmp(symbol, name, length) && !strchr(symbol, '.');
	return !strcmp(symbol, name);
}

GArray *binary_functions(const struct binary *binary, const char *name)
{
	Elf_Scn *table = elf_section_named(binary->elf, ".symtab") ?:
				 elf_section_named(binary->elf, ".dynsym");
	GArray *sites = g_array_new(false, false, sizeof(struct site));
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(table, &header))
		return sites;
	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *found = elf_strptr(binary->elf, header.sh_link, symbol.st_name);

		if (found && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_shndx != SHN_UNDEF && is_named(found, name))
			add_site(binary, sites, symbol.st_value, 0);
	}
	return sites;
}

static bool marker_is_named(const char *strings, size_t size, const char *name)
{
	g_autofree char *full = NULL;
	size_t provider = strnlen(strings, size);

	if (provider == size)
		return false;
	full = g_strdup_printf("%s:%.*s", strings, (int)(size - provider - 1),
			       strings + provider + 1);
	return !strcmp(full, name) || !strcmp(full + provider + 1, name);
}

GArray *binary_markers(const struct binary *binary, const char *name)
{
	Elf_Data *data = elf_getdata(elf_section_named(binary->elf, ".note.stapsdt"), NULL);
	GArray *sites = g_array_new(false, false, sizeof(struct site));
	size_t next = 0, owner, start;
	GElf_Nhdr header;

	while (data && (next = gelf_getnote(data, next, &header, &owner, &start))) {
		const char *body = (const char *)data->d_buf + start;
		struct marker_note note;

		if (header.n_type != NT_STAPSDT || header.n_descsz < sizeof(note) ||
		    !marker_is_named(body + sizeof(note), header.n_descsz - sizeof(note), name))
			continue;
		memcpy(&note, body, sizeof(note));
		add_site(binary, sites, note.address, note.semaphore);
	}
	return sites;
}

bool binary_is_go(const struct binary *binary)
{
	return elf_section_named(binary->elf, ".go.buildinfo");
}
