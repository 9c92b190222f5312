// SPDX-License-Identifier: GPL-2.0
#include "hist/histogram.h"

#define BAR_WIDTH 30

/* A number this large is an address or a mask. */
#define HEX_FROM BIT_ULL(44)

static const char *const cut_words[NR_CUTS] = { "begun before the run", "unfinished" };

static struct label format_value(s128 value)
{
	if (value >= HEX_FROM)
		return format_label("%#llx", (u64)value);
	return format_label("%s%s", value < 0 ? "-" : "", format_count((u64)ABS(value)).text);
}

static struct label format_amount(double amount, const char *unit)
{
	double ns = amount * (g_strcmp0(unit, "us") ? 1 : NSEC_PER_USEC);
	bool is_whole = fabs(amount) >= 1000 && fabs(amount) < (double)G_MAXUINT64;
	struct label number = is_whole ? format_value((s128)round(amount)) :
					 format_label("%.4g", amount);

	if (unit && strcmp(unit, "bytes") != 0 && ns >= 0 && ns < (double)G_MAXINT64)
		return format_duration((u64)ns);
	return unit ? format_label("%s %s", number.text, unit) : number;
}

const struct distribution *histogram_panel(const struct distributions *distributions, guint i)
{
	if (i < distributions->groups->len)
		return &g_array_index(distributions->groups, struct distribution, i);
	return i ? NULL : &distributions->all;
}

char *histogram_range(const struct histogram *histogram, s128 low, s128 high)
{
	const char *unit = field_unit(histogram->field);

	return g_strconcat(format_value(low).text, low == high ? "" : " to ",
			   low == high ? "" : format_value(high).text, unit ? " " : NULL, unit,
			   NULL);
}

char *histogram_remarks(const struct bucket *row)
{
	GString *text = g_string_new(row->peak ? "peak" : "");

	for (int cut = 0; cut < NR_CUTS; cut++)
		if (row->cut_count[cut])
			say(text, "%s%s %s", text->len ? ", " : "",
			    format_count(row->cut_count[cut]).text, cut_words[cut]);
	return g_string_free(text, false);
}

char **histogram_summary(const struct histogram *histogram, const struct distribution *panel)
{
	const char *unit = field_unit(histogram->field);
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "count %s", format_count(panel->count).text);
	if (panel->count && !isnan(panel->total)) {
		say(text, ", mean %s",
		    format_amount(panel->total / (double)panel->count, unit).text);
		if (unit)
			say(text, ", total %s", format_amount(panel->total, unit).text);
	}
	if (panel->nr_peaks)
		say(text, ", %d peaks", panel->nr_peaks);
	for (int i = 0; i < panel->nr_percentiles; i++) {
		const struct percentile *percentile = &panel->percentiles[i];
		g_autofree char *range =
			histogram_range(histogram, percentile->low, percentile->high);

		say(text, "\n%-5s %s", percentile->name, range);
	}
	for (int cut = 0; cut < NR_CUTS; cut++)
		if (panel->cut_count[cut])
			say(text, "\nnot counted: %s %s, at least %s in all%s",
			    format_count(panel->cut_count[cut]).text, cut_words[cut],
			    format_duration(panel->cut_ns[cut]).text,
			    cut == CUT_UNFINISHED && histogram->unfiltered ?
				    "\n  (--where can't be judged before they end)" :
				    "");
	return g_strsplit(text->str, "\n", -1);
}

static void print_bars(const struct histogram *histogram, const struct distribution *panel)
{
	const char *unit = field_unit(histogram->field) ?: "";
	struct table *table = table_new(histogram->scale == SCALE_NAMES ? "lrrll" : "rrrll");

	if (histogram->scale <= SCALE_LINEAR)
		table_add(table, "from%s%s\tto%s%s", *unit ? " " : "", unit, *unit ? " " : "",
			  unit);
	else if (histogram->scale == SCALE_NAMES)
		table_add(table, "%s\t%s", histogram->field, histogram->summed ?: "");
	else
		table_add(table, "\t%s", histogram->field);
	table_add(table, "count\t\t");
	for_each_row(const struct bucket, row, panel->rows) {
		g_autofree char *remarks = histogram_remarks(row);

		if (histogram->scale == SCALE_NAMES)
			table_add(table, "%s\t%s", row->name,
				  histogram->summed ? format_count(row->sum).text : "");
		else
			table_add(table, "%s\t%s",
				  histogram->scale == SCALE_EXACT ? "" :
								    format_value(row->low).text,
				  format_value(row->high).text);
		table_add(table, "%s\t%s\t%s%s", format_count(row->count).text,
			  format_bar(row->count, panel->tallest, BAR_WIDTH).text,
			  *remarks ? "<- " : "", remarks);
	}
	table_print(table, 2);
	putchar('\n');
}

void histogram_print(const struct histogram_view *view)
{
	const struct histogram *histogram = view->distributions->histogram;
	const struct distribution *panel;

	puts(view->title);
	for (guint i = 0; (panel = histogram_panel(view->distributions, i)); i++) {
		g_auto(GStrv) lines = histogram_summary(histogram, panel);

		putchar('\n');
		if (panel->group)
			printf("%s = %s\n", histogram->by, panel->group);
		if (panel->rows->len)
			print_bars(histogram, panel);
		for (char **line = lines; *line; line++)
			puts(*line);
	}
	if (view->unreturned)
		printf("\n%s" UNRETURNED_WORDS "\n", format_count(view->unreturned).text);
}
