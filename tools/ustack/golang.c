// SPDX-License-Identifier: GPL-2.0
/* The functions of Go's runtime whose unwind tables would lead to a false caller. For workers. */
#include "ustack/ustack.h"

struct landmark {
	u64 start, size;
	enum go_role role;
};

/* The goroutine that called mcall or morestack may run elsewhere by now. */
#define ROOTS "goexit|mstart|mcall|morestack|rt0_go"
#define SWITCHES "systemstack|asmcgocall|nanotime1|walltime"

static GArray *find_landmarks(Elf *elf)
{
	g_autoptr(GArray) functions = g_array_new(false, false, sizeof(struct extent));
	GArray *landmarks = g_array_new(false, false, sizeof(struct landmark));
	g_autoptr(GRegex) pattern = NULL;

	if (!elf_section_named(elf, ".go.buildinfo"))
		return landmarks;
	pattern = g_regex_new("^runtime\\.(?:" ROOTS "|(" SWITCHES "))(?:\\.abi0)?$", G_REGEX_RAW,
			      0, NULL);
	for_each_row(const struct extent, function, elf_add_symbols(elf, functions, true)) {
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(pattern, function->name, 0, &match))
			add_row(landmarks, struct landmark, function->start, function->size,
				g_match_info_get_match_count(match) > 1 ? GO_SWITCH : GO_ROOT);
	}
	return landmarks;
}

enum go_role go_role_at(u64 address)
{
	struct binary *binary = binary_spot(address).binary;

	if (!binary)
		return GO_NONE;
	if (!binary->go_landmarks)
		binary->go_landmarks = find_landmarks(binary->elf);
	for_each_row(const struct landmark, landmark, binary->go_landmarks)
		if (address - binary->bias - landmark->start < landmark->size)
			return landmark->role;
	return GO_NONE;
}
