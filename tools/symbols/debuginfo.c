// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwelf.h>

#include "symbols/symbols.h"

#define DEBUG_DIR "/usr/lib/debug"

bool debuginfo_for_unwinding;

static bool is_usable(int fd, const struct stat *info)
{
	Elf *elf = elf_begin_bounded(fd, info);
	bool usable = elf_kind(elf) == ELF_K_ELF &&
		      (!debuginfo_for_unwinding || elf_section_named(elf, ".debug_frame"));

	elf_end(elf);
	return usable;
}

static int open_candidate(const char *path)
{
	struct stat info;
	int fd = worker_open(sysroot, path, &info);

	if (fd < 0 || is_usable(fd, &info))
		return fd;
	close(fd);
	return -1;
}

/* Has libdwfl open @fd again if it is the right file. Failing that, it asks DEBUGINFOD_URLS. */
static int offer(struct binary *binary, int fd, GElf_Word crc)
{
	g_autofree char *link = g_strdup_printf("%d", fd);
	g_autofree char *name = NULL;

	/* libdwfl would take an earlier error for its own, and give up. */
	errno = 0;
	return dwfl_standard_find_debuginfo(binary->module, NULL, NULL, 0, "/proc/self/fd/-", link,
					    crc, &name);
}

static int first_match(struct binary *binary, const GPtrArray *paths, GElf_Word crc)
{
	for_each_entry(const char, path, paths) {
		int fd = open_candidate(path), match;

		if (fd < 0)
			continue;
		match = offer(binary, fd, crc);
		close(fd);
		if (match >= 0)
			return match;
	}
	/* Even with no server to ask, libdwfl would load its client, which takes longer than all this. */
	return debuginfo_for_unwinding || !getenv("DEBUGINFOD_URLS") ? -1 : offer(binary, -1, crc);
}

static GPtrArray *paths_by_id(const char *build_id)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	if (build_id && strlen(build_id) > 2)
		g_ptr_array_add(paths, g_strdup_printf(DEBUG_DIR "/.build-id/%.2s/%s.debug",
						       build_id, build_id + 2));
	return paths;
}

static void add_linked(GPtrArray *paths, const char *program, const char *link)
{
	g_autofree char *directory = g_path_get_dirname(program);
	g_autofree char *usual = g_strconcat(strrchr(program, '/') + 1, ".debug", NULL);
	const char *name = link && !strchr(link, '/') ? link : usual;

	g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
	g_ptr_array_add(paths, g_build_filename(directory, ".debug", name, NULL));
	/* What is in /usr/lib may have been packaged for /lib. */
	for (const char *tail = directory; tail; tail = strchr(tail + 1, '/'))
		g_ptr_array_add(paths, g_build_filename(DEBUG_DIR, tail, name, NULL));
	g_ptr_array_add(paths, g_build_filename(DEBUG_DIR, name, NULL));
}

int debuginfo_find(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		   const char *file_name, const char *link, GElf_Word crc, char **found_name)
{
	struct binary *binary = *data;
	g_autoptr(GPtrArray) paths = paths_by_id(binary->build_id);
	Dwarf_Addr bias;

	/* Once it has a debug file, it asks for the one that dwz shares among several: see below. */
	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	if (bias != (Dwarf_Addr)-1)
		return -1;
	if (*binary->path == '/')
		add_linked(paths, binary->path, link);
	return first_match(binary, paths, crc);
}

/* Unless it is given the shared file, libdw opens the link's path at its first use. */
static bool add_shared(struct binary *binary, Dwarf *dwarf)
{
	g_autofree char *directory = g_path_get_dirname(binary->path), *build_id = NULL;
	g_autoptr(GPtrArray) paths = NULL;
	const char *link;
	const void *id;
	Dwarf *shared;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &id);
	int fd;

	if (size <= 0 || size > BUILD_ID_MAX_BYTES)
		return !size;
	build_id = text_hex(id, size);
	paths = paths_by_id(build_id);
	g_ptr_array_add(paths, g_build_filename(*link == '/' ? "/" : directory, link, NULL));
	fd = first_match(binary, paths, 0);
	shared = fd < 0 ? NULL : dwarf_begin(fd, DWARF_C_READ);
	if (shared)
		dwarf_setalt(dwarf, shared);
	else
		close(fd);
	return shared;
}

bool debuginfo_has_dwarf(struct binary *binary)
{
	Dwarf_Addr bias;
	Dwarf *dwarf;

	if (!binary_module(binary))
		return false;
	if (!binary->dwarf_sought) {
		binary->dwarf_sought = true;
		dwarf = dwfl_module_getdwarf(binary->module, &bias);
		binary->has_dwarf = dwarf && add_shared(binary, dwarf);
	}
	return binary->has_dwarf;
}
