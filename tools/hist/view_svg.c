// SPDX-License-Identifier: GPL-2.0
#include "hist/view.h"
#include "util/units.h"
#include "util/text.h"

/* A taller picture is of no use, and slow to draw. */
#define MAX_LINES 2000
#define MAX_LABEL_CHARS 42

/* In pixels. */
#define WIDTH 1100
#define MARGIN 16
#define LINE_HEIGHT 18
#define LABELS_END 324
#define BARS_START 332
#define BARS_WIDTH 420

#define BAR_COLOUR "#62aef5"
#define PEAK_COLOUR "#f59e5b"

struct page {
	GString *body;
	int lines;
	bool cut;
};

static int baseline(const struct page *page)
{
	return MARGIN + page->lines * LINE_HEIGHT;
}

/* False once the page is full. */
static bool next_line(struct page *page)
{
	page->cut |= page->lines >= MAX_LINES;
	page->lines += !page->cut;
	return !page->cut;
}

static void put_text(struct page *page, double x, const char *attributes, const char *text)
{
	g_autofree char *escaped = g_markup_escape_text(text, -1);

	g_string_append_printf(page->body, "<text x=\"%.0f\" y=\"%d\"%s>%s</text>\n", x,
			       baseline(page), attributes, escaped);
}

static void put_row(struct page *page, const struct histogram *histogram, const struct bucket *row,
		    u64 tallest)
{
	double width = row->count ? MAX((double)row->count / (double)tallest * BARS_WIDTH, 1) : 0;
	g_autofree char *remarks = histogram_remarks(row);
	g_autofree char *count = g_strconcat(format_count(row->count).text, *remarks ? " (" : NULL,
					     remarks, ")", NULL);
	g_autofree char *label = histogram->scale == SCALE_NAMES ?
					 g_strdup(row->name) :
					 histogram_range(histogram, row->low, row->high);

	put_text(page, LABELS_END, " text-anchor=\"end\"", text_shorten(label, MAX_LABEL_CHARS));
	g_string_append_printf(
		page->body, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
		BARS_START, baseline(page) - 12, width, LINE_HEIGHT - 2,
		row->peak ? PEAK_COLOUR : BAR_COLOUR);
	put_text(page, BARS_START + width + 6, "", count);
}

static void put_panel(struct page *page, const struct histogram *histogram,
		      const struct distribution *panel)
{
	g_auto(GStrv) lines = histogram_summary(histogram, panel);
	const struct bucket *row;

	next_line(page);
	if (panel->group && next_line(page)) {
		g_autofree char *heading = g_strconcat(histogram->by, " = ", panel->group, NULL);

		put_text(page, MARGIN, " font-weight=\"bold\"", heading);
	}
	for_each_row(row, panel->rows)
		if (next_line(page))
			put_row(page, histogram, row, panel->tallest);
	for (char **line = lines; *line && next_line(page); line++)
		put_text(page, BARS_START, " fill=\"#555\" xml:space=\"preserve\"", *line);
}

static void put_warning(struct page *page, const char *count, const char *words)
{
	g_autofree char *text = g_strconcat(count, words, NULL);

	page->lines++;
	put_text(page, MARGIN, " fill=\"#b00\"", text);
}

void histogram_write_svg(const struct histogram_view *view, FILE *stream)
{
	const struct histogram *histogram = view->distributions->histogram;
	struct page page = { .body = g_string_new(NULL), .lines = 1 };
	u64 lost = histogram->dropped + view->missed;
	const struct distribution *panel;

	put_text(&page, MARGIN, " font-size=\"17\"", view->title);
	if (lost)
		put_warning(&page, format_count(lost).text, " events were lost and are not shown");
	if (view->unreturned)
		put_warning(&page, format_count(view->unreturned).text, UNRETURNED_WORDS);
	for (guint i = 0; !page.cut && (panel = histogram_panel(view->distributions, i)); i++)
		put_panel(&page, histogram, panel);
	if (page.cut)
		put_warning(&page, format_count(MAX_LINES).text,
			    " lines are drawn; --json has all");

	fprintf(stream,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"monospace\" font-size=\"12\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
		WIDTH, baseline(&page) + MARGIN, page.body->str);
	g_string_free(page.body, true);
}
