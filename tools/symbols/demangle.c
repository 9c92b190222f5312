// SPDX-License-Identifier: GPL-2.0
/*
 * A mangled name refers back to its own parts, so a few hundred bytes can stand for more text, or
 * more work, than any machine has. libiberty's callback interface keeps its state on the stack,
 * and so can be left with a jump.
 */
#include <libiberty/demangle.h>

#undef ARRAY_SIZE
#include <setjmp.h>

#include "symbols/symbols.h"

#define NAME_CPU_SECONDS 1
/* After that, names stay mangled. */
#define MAX_FAILURES 10

static jmp_buf way_out;

static void append(const char *piece, size_t size, void *data)
{
	GString *text = data;

	if (size > NAME_MAX_BYTES - text->len)
		longjmp(way_out, 1);
	g_string_append_len(text, piece, (gssize)size);
}

static void spell(void *unused, const GString *name, GString *text)
{
	if (!setjmp(way_out)) {
		/* Rust's older names are valid C++ as well. */
		if (rust_demangle_callback(name->str, DMGL_ANSI, append, text) ||
		    cplus_demangle_v3_callback(name->str, DMGL_ANSI, append,
					       g_string_truncate(text, 0)))
			return;
	}
	g_string_truncate(text, 0);
}

/* A copy of @name, spelled out if it is of C++ or Rust and within the limits. */
static char *demangle(const char *name)
{
	static struct worker *worker;
	static int nr_failures;
	g_autoptr(GString) text = NULL;

	if (*name != '_' || !g_ascii_isupper(name[1]) || nr_failures == MAX_FAILURES)
		return g_strdup(name);
	if (!worker)
		worker = worker_new(spell, NULL, NAME_CPU_SECONDS);
	text = worker_ask(worker, name, strlen(name));
	nr_failures += !text;
	return text && *text->str && text->len <= NAME_MAX_BYTES ? g_strdup(text->str) :
								   g_strdup(name);
}

char *symbol_display(const char *name)
{
	g_autofree char *bare = g_strndup(name, strnlen(name, NAME_MAX_BYTES));

	/* A symbol's version, as in "read@@GLIBC_2.2.5", is not part of its name. */
	if (*bare && !strchr(bare, ' '))
		*strchrnul(bare + 1, '@') = '\0';
	return text_clean(g_strdelimit(demangle(bare), ";", '_'));
}
