// SPDX-License-Identifier: GPL-2.0
#include "hist/collect.h"

#define FIELD "[A-Za-z_][A-Za-z0-9_]{0,63}"
#define KEY FIELD "(\\.(hex|sym|sym-offset|execname|syscall|log2))?"
#define MAX_FILTER_BYTES 2000

/* The kernel's bounds on a hist's size. */
#define MIN_ENTRIES 128
#define MAX_ENTRIES 131072
#define FEW_ENTRIES 256
#define MANY_ENTRIES 8192

/* A filter goes into parentheses, on one line, and must stay in them. */
static void check_filter(const char *filter)
{
	char quote = 0;
	int depth = 0;

	if (strlen(filter) > MAX_FILTER_BYTES)
		die_usage("--where is longer than %d bytes; shorten it", MAX_FILTER_BYTES);
	for (const char *c = filter; *c && depth >= 0; c++) {
		if (g_ascii_iscntrl(*c) || *c == '\\')
			die_usage("--where holds a backslash or a control character; leave it out");
		if (quote)
			quote = *c == quote ? 0 : quote;
		else if (*c == '"' || *c == '\'')
			quote = *c;
		else
			depth += (*c == '(') - (*c == ')');
	}
	if (quote || depth)
		die_usage("--where has an unmatched quote or parenthesis; give one expression");
}

static u64 parse_width(const char *text, const char *field)
{
	static const struct {
		const char *unit, *suffix;
		double factor;
	} suffixes[] = {
		{ "us", "ns", 1e-3 },	  { "us", "us", 1 },	     { "us", "ms", 1e3 },
		{ "us", "s", 1e6 },	  { "ns", "ns", 1 },	     { "ns", "us", 1e3 },
		{ "ns", "ms", 1e6 },	  { "ns", "s", 1e9 },	     { "bytes", "k", 1024 },
		{ "bytes", "KiB", 1024 }, { "bytes", "M", 1 << 20 }, { "bytes", "MiB", 1 << 20 },
	};
	const char *unit = field_unit(field);
	char *suffix;
	double number = g_ascii_strtod(text, &suffix), width = *suffix ? 0 : number;

	suffix += strspn(suffix, " ");
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (!g_strcmp0(unit, suffixes[i].unit) &&
		    !g_ascii_strcasecmp(suffix, suffixes[i].suffix))
			width = number * suffixes[i].factor;
	if (!(width >= 0.5 && width < 1e15) || fabs(width - round(width)) > 1e-6)
		die_usage("bad --linear '%s'; give a whole number of %s%s", text, unit ?: field,
			  !unit			? "" :
			  strcmp(unit, "bytes") ? ", or a time such as 5ms" :
						  ", or a size such as 4k");
	return (u64)round(width);
}

static void adjust_field(struct question *question, const char *of)
{
	if (of && !text_matches(of, FIELD))
		die_usage("bad --of '%s'; give the name of one field", of);
	if (!of && !question->of)
		die_usage("%s needs a field to count; add --of FIELD", question->name);

	if (!g_strcmp0(of, "interval") && (question->probe || question->functions))
		of = "interval_us";
	if (of && g_strcmp0(of, question->of)) {
		question->of = of;
		question->title = g_strconcat(question->name, ": ", of, NULL);
	}
}

static void add_filter(struct question *question, const char *filter)
{
	question->where =
		question->where ? g_strdup_printf("(%s) && (%s)", question->where, filter) : filter;
}

static void adjust_buckets(struct question *question, const struct options *options)
{
	bool many;

	if (options->exact && options->linear)
		die_usage("both --exact and --linear set the buckets; give one of them");
	question->exact = (question->exact || options->exact) && !options->linear;
	if (options->linear)
		question->width = parse_width(options->linear, question->of);

	many = question->by || question->exact || question->width || options->of;
	question->entries = many ? MANY_ENTRIES : FEW_ENTRIES;
	if (options->entries &&
	    (!text_to_u64(options->entries, &question->entries) ||
	     question->entries < MIN_ENTRIES || question->entries > MAX_ENTRIES))
		die_usage("bad --entries '%s'; give a number from %d to %d", options->entries,
			  MIN_ENTRIES, MAX_ENTRIES);
}

void question_adjust(struct question *question, const struct options *options)
{
	adjust_field(question, options->of);

	if (options->by && !text_matches(options->by, KEY "(," KEY ")?"))
		die_usage("bad --by '%s'; give one field or two, such as comm or disk,op",
			  options->by);
	question->by = options->by ?: question->by;

	/* A first call has no interval. */
	if (!strcmp(question->of, "interval_us") && question_uses_module(question))
		add_filter(question, "first == 0");
	if (options->where) {
		check_filter(options->where);
		add_filter(question, options->where);
	}
	adjust_buckets(question, options);
}
