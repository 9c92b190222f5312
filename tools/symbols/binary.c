// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwelf.h>
#include <kstall/user.h>
#include <sys/auxv.h>

#include "symbols/symbols.h"

/* Above every real address, and 64 GiB apart. */
#define FIRST_SLOT (1ULL << 60)
#define SLOT_BITS 36
/* Descriptors that stay free for the tool's own files, however many a process maps. */
#define SPARE_FDS 64
#define MAX_FDS 16384

const char *sysroot = "";
static GPtrArray *slots;

static int find_elf(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		    char **file_name, Elf **elf)
{
	const struct binary *binary = *data;

	*file_name = g_strconcat(sysroot, binary->path, NULL);
	*elf = binary->elf;
	return -1;
}

Dwfl *binaries_dwfl(void)
{
	static char *no_path = "";
	static const Dwfl_Callbacks callbacks = { find_elf, debuginfo_find, NULL, &no_path };
	static Dwfl *dwfl;

	if (!dwfl) {
		dwfl = dwfl_begin(&callbacks);
		slots = g_ptr_array_new();
	}
	return dwfl;
}

struct binary *binary_new(const char *path, const char *build_id)
{
	static GPtrArray *all;
	struct binary *binary = g_new0(struct binary, 1);

	binary->path = g_strdup(path);
	binary->build_id = build_id ? g_ascii_strdown(build_id, -1) : NULL;
	binary->fd = -1;
	if (!all)
		all = g_ptr_array_new();
	g_ptr_array_add(all, binary);
	return binary;
}

static char *go_build_id_of(Elf *elf)
{
	Elf_Data *data = elf_getdata(elf_section_named(elf, ".note.go.buildid"), NULL);
	size_t name, text;
	GElf_Nhdr header;

	if (!data || !gelf_getnote(data, 0, &header, &name, &text) ||
	    header.n_type != KST_GO_NOTE_TYPE || header.n_descsz < KST_GO_ID_BYTES)
		return NULL;
	return text_hex(data->d_buf + text + header.n_descsz - KST_GO_ID_BYTES, KST_GO_ID_BYTES);
}

char *build_id_of(Elf *elf)
{
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	return size > 0 && size <= BUILD_ID_MAX_BYTES ? text_hex(bytes, size) : go_build_id_of(elf);
}

static bool adopt(struct binary *binary, Elf *elf)
{
	g_autofree char *build_id = elf_kind(elf) == ELF_K_ELF ? build_id_of(elf) : NULL;
	g_autoptr(GArray) segments = g_array_new(false, false, sizeof(GElf_Phdr));
	GElf_Phdr segment;

	for (int i = 0; elf_kind(elf) == ELF_K_ELF && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			g_array_append_val(segments, segment);
	if (!segments->len || (binary->build_id && g_strcmp0(binary->build_id, build_id))) {
		elf_end(elf);
		return false;
	}
	if (!binary->build_id)
		binary->build_id = g_steal_pointer(&build_id);
	binary->segments = g_steal_pointer(&segments);
	binary->elf = elf;
	return true;
}

static bool may_keep(int fd)
{
	return fd < MIN(sysconf(_SC_OPEN_MAX) - SPARE_FDS, MAX_FDS);
}

static bool load(struct binary *binary)
{
	if (!binary->elf && binary->fd >= 0 &&
	    !adopt(binary, elf_begin_bounded(binary->fd, &binary->opened)))
		binary->fd = -1;
	return binary->elf;
}

static void compare_build_id(void *binary, const GString *request, GString *reply)
{
	g_string_assign(reply, load(binary) ? "same" : "");
}

static bool has_build_id(struct binary *binary)
{
	g_autoptr(GString) reply = worker_run(binary->fd, compare_build_id, binary);

	if (!reply)
		binary_give_up(binary, worker_failure);
	return reply && reply->len;
}

bool binary_try(struct binary *binary, const char *root, const char *where, u64 inode, bool is_sure)
{
	if (binary->fd >= 0 || binary->failed)
		return binary->fd >= 0;
	binary->fd = foreign_open(root, where, 0, &binary->opened);
	if (binary->fd < 0)
		return false;
	if (may_keep(binary->fd) && foreign_is_elf(binary->fd) &&
	    (binary->build_id ? is_sure || has_build_id(binary) :
				!inode || binary->opened.st_ino == inode))
		return true;
	close(binary->fd);
	binary->fd = -1;
	return false;
}

void binary_give_up(struct binary *binary, const char *why)
{
	note("no names from %s: %s", binary->path, why);
	binary->failed = true;
}

bool binary_find(struct binary *binary)
{
	/* Without a build id, nothing would show that it is the file that ran. */
	return binary->build_id && *binary->path == '/' &&
	       binary_try(binary, sysroot, binary->path, 0, false);
}

struct binary *binary_vdso(void)
{
	static struct binary *vdso;
	const Elf64_Ehdr *header = (void *)getauxval(AT_SYSINFO_EHDR);

	if (vdso)
		return vdso;
	vdso = binary_new(VDSO_NAME, NULL);
	if (header) {
		size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;

		elf_version(EV_CURRENT);
		adopt(vdso, elf_memory(g_memdup2(header, size), size));
	}
	return vdso;
}

static bool is_unchanged(const struct binary *binary)
{
	struct stat now;

	return binary->fd < 0 ||
	       (!fstat(binary->fd, &now) && now.st_size == binary->opened.st_size &&
		!memcmp(&now.st_mtim, &binary->opened.st_mtim, sizeof(now.st_mtim)));
}

static void report(struct binary *binary)
{
	Dwfl *dwfl = binaries_dwfl();
	u64 start = FIRST_SLOT + ((u64)slots->len << SLOT_BITS);
	Dwarf_Addr bias = 0;
	void **data;

	g_ptr_array_add(slots, binary);
	dwfl_report_begin_add(dwfl);
	binary->module =
		dwfl_report_module(dwfl, binary->path, start, start + BIT_ULL(SLOT_BITS - 1));
	dwfl_report_end(dwfl, NULL, NULL);
	if (binary->module) {
		dwfl_module_info(binary->module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
		*data = binary;
	}
	if (!dwfl_module_getelf(binary->module, &bias)) {
		binary->module = NULL;
		g_array_set_size(binary->segments, 0);
	}
	binary->bias = bias;
}

Dwfl_Module *binary_module(struct binary *binary)
{
	if (!load(binary) || !binary->segments->len || !is_unchanged(binary))
		return NULL;
	if (!binary->module)
		report(binary);
	return binary->module;
}

u64 binary_address(struct binary *binary, u64 offset)
{
	if (!binary->module && !binary_module(binary))
		return 0;
	for_each_row(const GElf_Phdr, segment, binary->segments)
		if (segment->p_flags & PF_X && offset - segment->p_offset < segment->p_filesz)
			return binary->bias + segment->p_vaddr + offset - segment->p_offset;
	return 0;
}

struct spot binary_spot(u64 address)
{
	u64 slot = (address - FIRST_SLOT) >> SLOT_BITS;

	if (slots && slot < slots->len) {
		struct binary *binary = slots->pdata[slot];
		u64 own = address - binary->bias;

		for_each_row(const GElf_Phdr, segment, binary->segments)
			if (own - segment->p_vaddr < segment->p_filesz)
				return (struct spot){ binary,
						      own - segment->p_vaddr + segment->p_offset };
	}
	return (struct spot){ NULL, address };
}
