// SPDX-License-Identifier: GPL-2.0
#include <sys/prctl.h>

#include "annotate/annotate.h"

#define MAX_CODE_MIB 4
#define INSTRUCTION_LINE "^([0-9a-f]+):\\t(.*)"
#define LOCATION_LINE "^(.+:[0-9]+)( \\(discriminator [0-9]+\\))?$"

static const char *choose_objdump(const struct elf_file *binary)
{
	if (getenv("OBJDUMP"))
		return getenv("OBJDUMP");
	switch (binary->header.e_machine == NATIVE_MACHINE ? EM_NONE : binary->header.e_machine) {
	case EM_AARCH64:
		return "aarch64-linux-gnu-objdump";
	case EM_X86_64:
		return "x86_64-linux-gnu-objdump";
	default:
		return "objdump";
	}
}

static void prepare_objdump(void *fd)
{
	dup2(GPOINTER_TO_INT(fd), STDIN_FILENO);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static char *run_objdump(const struct elf_file *binary, struct code_range range, bool locations)
{
	/* In a module, only the relocations say where a call goes. */
	const char *mode = binary->header.e_type == ET_REL ? "-dwzr" : "-dwz";
	/* A debug link is followed from the file's own place. */
	bool by_path = locations && !access(binary->path, R_OK);
	const char *const argv[] = { choose_objdump(binary),
				     mode,
				     locations ? "-l" : "--dwarf=no-follow-links",
				     "--no-show-raw-insn",
				     text_of("--section=%s", range.section),
				     text_of("--start-address=%#llx", range.address),
				     text_of("--stop-address=%#llx", range.address + range.size),
				     by_path ? binary->path : "/proc/self/fd/0",
				     NULL };
	g_autofree char *complaint = NULL;
	char *text;
	int status;

	if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, prepare_objdump,
			  GINT_TO_POINTER(worker_reopenable(dup(binary->fd))), &text, &complaint,
			  &status, NULL))
		die("cannot run %s; install the binutils that have it, or set OBJDUMP to one that any user may run",
		    argv[0]);
	if (status)
		die("%s failed: %.200s; set OBJDUMP to one that knows this file", argv[0],
		    g_strstrip(complaint));
	return text;
}

const char *clean_line(const char *text, size_t length)
{
	return intern_take(
		text_clean(g_strstrip(g_strdelimit(g_strndup(text, length), "\t", ' '))));
}

/* Before an instruction comes its location, if that is new. */
static void parse(GArray *instructions, char *cursor)
{
	g_autoptr(GRegex) instruction_line = g_regex_new(INSTRUCTION_LINE, G_REGEX_RAW, 0, NULL);
	g_autoptr(GRegex) location_line = g_regex_new(LOCATION_LINE, G_REGEX_RAW, 0, NULL);
	const char *location = NULL;

	for (const char *line; (line = text_next_line(&cursor));) {
		g_auto(GStrv) code = g_regex_split(instruction_line, line, 0);
		g_auto(GStrv) place = g_regex_split(location_line, line, 0);

		if (g_strv_length(code) > 2)
			add_row(instructions, struct instruction,
				g_ascii_strtoull(code[1], NULL, 16),
				clean_line(code[2], strlen(code[2])), .location = location);
		else if (g_strv_length(place) > 1)
			location = clean_line(place[1], strlen(place[1]));
	}
}

static struct listing *empty_listing(struct code_range range)
{
	struct listing *listing = arena_new(struct listing, 1);

	listing->range = range;
	listing->instructions = arena_array(sizeof(struct instruction));
	return listing;
}

struct listing *listing_new(const struct elf_file *binary, struct code_range range, bool locations)
{
	struct listing *listing = empty_listing(range);

	if (range.size > MAX_CODE_MIB << 20)
		die("the function is larger than the limit of %d MiB; use objdump itself",
		    MAX_CODE_MIB);
	parse(listing->instructions, run_objdump(binary, range, locations));
	return listing;
}

/* The range, and then lines like objdump's. */
void listing_pack(const struct listing *listing, GString *reply)
{
	g_string_printf(reply, "%llx %llx\n", listing->range.address, listing->range.size);
	for_each_row(const struct instruction, instruction, listing->instructions)
		say(reply, "%s\n%llx:\t%s\n", instruction->location ?: "", instruction->address,
		    instruction->text);
}

struct listing *listing_unpack(const struct elf_file *binary, GString *reply)
{
	struct listing *listing = empty_listing((struct code_range){});
	char *cursor = reply->str;

	listing->range.address = g_ascii_strtoull(cursor, &cursor, 16);
	listing->range.size = g_ascii_strtoull(cursor, &cursor, 16);
	parse(listing->instructions, cursor);
	if (!listing->instructions->len)
		die("%s has no code at %#llx; give the binary itself, not only its debug information",
		    binary->path, listing->range.address);
	return listing;
}

void listing_add(struct listing *listing, u64 address, u64 weight, bool held_back)
{
	struct instruction *first = (void *)listing->instructions->data;
	struct instruction *instruction = row_up_to(listing->instructions, address) ?: first;

	instruction->weight += weight;
	instruction->held_back += held_back ? weight : 0;
	listing->weight += weight;
}
