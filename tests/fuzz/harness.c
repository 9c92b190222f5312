// SPDX-License-Identifier: GPL-2.0
/* Hands libFuzzer's inputs to a target, and judges what that prints. */
#include "fuzz.h"
#include "util/util.h"

static char *printed;
static size_t printed_size;
static unsigned long nr_accepted;

static void report_accepted(void)
{
	dprintf(1, "accepted: %lu\n", nr_accepted);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	stdout = open_memstream(&printed, &printed_size);
	atexit(report_accepted);
	return 0;
}

/* The tool refuses a file with a NUL before any parser sees it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	nr_accepted += is_accepted(fuzz_text, g_strndup((const char *)data, size));
	arena_release();
	return 0;
}

static char *take_printed(void)
{
	char *text;

	fflush(stdout);
	text = g_strndup(printed, printed_size);
	g_assert_cmpuint(strlen(text), ==, printed_size);
	rewind(stdout);
	return text;
}

/* No input may get a control character, or a broken one, to the terminal. */
void expect_text(void)
{
	g_autofree char *text = g_strdelimit(take_printed(), "\n", ' ');
	g_autofree char *clean = text_clean(g_strdup(text));

	g_assert_cmpstr(text, ==, clean);
}

static void check_element(GMarkupParseContext *context, const char *name, const char **keys,
			  const char **values, void *unused, GError **error)
{
	for (; *keys; keys++, values++)
		if (strstr(*values, "nan") || strstr(*values, "inf"))
			g_error("<%s> has %s=\"%s\"", name, *keys, *values);
}

/* It is well-formed, and every shape has a place. */
void expect_svg(void)
{
	static const GMarkupParser parser = { .start_element = check_element };
	g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
	g_autofree char *text = take_printed();
	GError *error = NULL;

	if (g_markup_parse_context_parse(context, text, -1, &error))
		g_markup_parse_context_end_parse(context, &error);
	g_assert_no_error(error);
}
