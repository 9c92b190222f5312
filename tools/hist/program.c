// SPDX-License-Identifier: GPL-2.0
#include "hist/program.h"

#define NT_STAPSDT 3

/* Bounds on the search for returns. */
#define MAX_FOLLOWED 256
#define MAX_FUNCTION_BYTES (4 << 20)
#define MAX_SEARCHED_BYTES (1 << 30)

/* Followed by the provider, the name and the arguments, as strings. */
struct marker_note {
	u64 address;
	u64 base;
	u64 semaphore;
};

/* 0 unless @address is loaded from the file. */
static u64 file_offset(const struct elf_file *binary, u64 address)
{
	GElf_Phdr segment;

	for (int i = 0; address && gelf_getphdr(binary->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			return address - segment.p_vaddr + segment.p_offset;
	return 0;
}

static void add_location(const struct elf_file *binary, GArray *locations, struct location new,
			 guint limit)
{
	new.offset = file_offset(binary, new.address);
	for_each_row(const struct location, location, locations)
		if (location->offset == new.offset)
			return;
	if (new.offset && locations->len <= limit)
		g_array_append_val(locations, new);
}

/* A version, as in "malloc@@GLIBC_2.2.5", is not part of either: all of them are probed. */
static bool is_named(const char *symbol, const char *name)
{
	size_t length = strcspn(name, "@");

	/* What follows a dot is a piece of a function, such as its cold part. */
	if (length && name[length - 1] == '*')
		return !strncmp(symbol, name, length - 1) && !strchr(symbol, '.');
	return strcspn(symbol, "@") == length && !strncmp(symbol, name, length);
}

GArray *binary_functions(const struct elf_file *binary, const char *name)
{
	GArray *locations = arena_array(sizeof(struct location));

	for_each_row(const struct extent, extent,
		     elf_add_symbols(binary->elf, arena_array(sizeof(struct extent)), true))
		if (is_named(extent->name, name))
			add_location(binary, locations,
				     (struct location){ .address = extent->start }, MAX_LOCATIONS);
	return locations;
}

/* The unwind table also covers the functions whose symbols were stripped. */
static GArray *unwind_extents(const struct elf_file *binary)
{
	GArray *extents = arena_array(sizeof(struct extent));
	Elf_Scn *section = elf_section_named(binary->elf, ".eh_frame");
	Elf_Data *data = elf_rawdata(section, NULL);
	struct {
		guint32 length, parent;
		gint32 start; /* counted from this field */
		guint32 size;
	} entry;
	GElf_Shdr header;

	if (!data || !data->d_buf || !gelf_getshdr(section, &header))
		return extents;
	for (u64 at = 0; at + sizeof(entry) <= data->d_size; at += 4ULL + entry.length) {
		memcpy(&entry, (char *)data->d_buf + at, sizeof(entry));
		if (entry.length && entry.parent)
			add_row(extents, struct extent, header.sh_addr + at + 8 + entry.start,
				.size = entry.size);
	}
	return extents;
}

/* NULL unless all of it is code: a probe anywhere but at an instruction's start would break it. */
static GArray *decode(const struct elf_file *binary, const struct extent *extent)
{
	g_autoptr(GArray) list = g_array_new(false, false, sizeof(struct instruction));
	u64 offset = file_offset(binary, extent->start), at = 0;
	g_autofree char *code = NULL;

	if (!offset || extent->size > MAX_FUNCTION_BYTES)
		return NULL;
	code = g_malloc0(extent->size + INSTRUCTION_MAX_BYTES);
	if (pread(binary->fd, code, extent->size, (off_t)offset) != (ssize_t)extent->size)
		return NULL;
	while (at < extent->size) {
		struct instruction next = instruction_decode((guint8 *)code + at);

		if (!next.length)
			return NULL;
		g_array_append_val(list, next);
		at += next.length;
	}
	return at == extent->size ? g_steal_pointer(&list) : NULL;
}

struct search {
	const struct elf_file *binary;
	GArray *extents;
	GArray *locations;
	int followed;
	bool blind; /* a call may end where no location is */
};

static struct extent *extent_at(const GArray *extents, u64 address)
{
	for_each_row(struct extent, extent, extents)
		if (address - extent->start < extent->size)
			return extent;
	return NULL;
}

static void follow(struct search *search, u64 address)
{
	struct extent *extent = extent_at(search->extents, address);
	g_autoptr(GArray) code = NULL;

	if (extent && extent->followed)
		return;
	if (extent && search->followed++ < MAX_FOLLOWED)
		code = decode(search->binary, extent);
	if (!code) {
		search->blind = true;
		return;
	}
	extent->followed = true;
	address = extent->start;
	for_each_row(const struct instruction, step, code) {
		if (step->flow == FLOW_RETURN)
			add_location(search->binary, search->locations,
				     (struct location){ .address = address }, MAX_RETURNS);
		else if (step->flow == FLOW_JUMP && search->followed <= MAX_FOLLOWED &&
			 address + step->distance - extent->start >= extent->size)
			follow(search, address + step->distance);
		search->blind |= step->flow == FLOW_BLIND || search->followed > MAX_FOLLOWED;
		address += step->length;
	}
}

static void add_callers(struct search *search, const struct extent *extent, const GArray *entries,
			guint limit)
{
	g_autoptr(GArray) code = decode(search->binary, extent);
	u64 address = extent->start, called = 0;

	for_each_row(const struct instruction, step, code) {
		if (called && !step->takes_no_probe)
			for_each_row(const struct location, entry, entries)
				if (entry->address == called)
					add_location(search->binary, search->locations,
						     (struct location){ address,
									.in_caller = true },
						     limit);
		called = step->flow == FLOW_CALL ? address + step->distance : 0;
		address += step->length;
	}
}

GArray *binary_returns(const struct elf_file *binary, const GArray *entries)
{
	GArray *extents = elf_add_symbols(binary->elf, unwind_extents(binary), true);
	struct search search = { binary, extents, arena_array(sizeof(struct location)), 0, false };
	u64 searched = 0;
	guint limit;

	for_each_row(const struct location, entry, entries)
		follow(&search, entry->address);
	limit = MIN(search.locations->len + MAX_LOCATIONS, MAX_RETURNS - 1);
	for_each_row(const struct extent, extent, extents) {
		/* The symbols would only repeat the unwind table. */
		if (extent->name && !g_array_index(extents, struct extent, 0).name)
			break;
		searched += MIN(extent->size, MAX_FUNCTION_BYTES);
		if (search.blind && searched < MAX_SEARCHED_BYTES)
			add_callers(&search, extent, entries, limit);
	}
	return search.locations;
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

GArray *binary_markers(const struct elf_file *binary, const char *name)
{
	Elf_Data *data = elf_getdata(elf_section_named(binary->elf, ".note.stapsdt"), NULL);
	GArray *locations = arena_array(sizeof(struct location));
	size_t next = 0, owner, start;
	GElf_Nhdr header;

	while (data && (next = gelf_getnote(data, next, &header, &owner, &start))) {
		const char *body = (const char *)data->d_buf + start;
		struct marker_note note;

		if (header.n_type != NT_STAPSDT || header.n_descsz < sizeof(note) ||
		    !marker_is_named(body + sizeof(note), header.n_descsz - sizeof(note), name))
			continue;
		memcpy(&note, body, sizeof(note));
		add_location(binary, locations,
			     (struct location){ note.address,
						.semaphore = file_offset(binary, note.semaphore) },
			     MAX_LOCATIONS);
	}
	return locations;
}
