// SPDX-License-Identifier: GPL-2.0
#include "hist/histogram.h"
#include "util/output.h"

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
	FILE *body;
	int lines;
	bool cut;
};

#define baseline(page) (MARGIN + (page)->lines * LINE_HEIGHT)
#define put_text(page, x, ...) svg_text((page)->body, x, baseline(page), __VA_ARGS__)

/* False once the page is full. */
static bool next_line(struct page *page)
{
	page->cut |= page->lines >= MAX_LINES;
	page->lines += !page->cut;
	return !page->cut;
}

static void put_row(struct page *page, const struct histogram *histogram, const struct bucket *row,
		    u64 tallest)
{
	double width = row->count ? MAX(fraction(row->count, tallest) * BARS_WIDTH, 1) : 0;
	const char *remarks = intern_take(histogram_remarks(row));
	const char *label = histogram->scale == SCALE_NAMES ?
				    row->name :
				    intern_take(histogram_range(histogram, row->low, row->high));

	put_text(page, LABELS_END, "text-anchor=\"end\"", "%s",
		 text_shorten(label, MAX_LABEL_CHARS));
	svg_rect(page->body, BARS_START, baseline(page) - 12, width, LINE_HEIGHT - 2,
		 row->peak ? PEAK_COLOUR : BAR_COLOUR);
	put_text(page, BARS_START + width + 6, "", "%s%s", format_count(row->count).text,
		 *remarks ? text_of(" (%s)", remarks) : "");
}

static void put_panel(struct page *page, const struct histogram *histogram,
		      const struct distribution *panel)
{
	g_auto(GStrv) lines = histogram_summary(histogram, panel);

	next_line(page);
	if (panel->group && next_line(page))
		put_text(page, MARGIN, "font-weight=\"bold\"", "%s = %s", histogram->by,
			 panel->group);
	for_each_row(const struct bucket, row, panel->rows)
		if (next_line(page))
			put_row(page, histogram, row, panel->tallest);
	for (char **line = lines; *line && next_line(page); line++)
		put_text(page, BARS_START, "fill=\"#555\" xml:space=\"preserve\"", "%s", *line);
}

static void put_warning(struct page *page, u64 count, const char *words)
{
	page->lines += count > 0;
	if (count)
		put_text(page, MARGIN, "fill=\"#b00\"", "%s%s", format_count(count).text, words);
}

void histogram_write_svg(const struct histogram_view *view, FILE *stream)
{
	const struct histogram *histogram = view->distributions->histogram;
	const struct distribution *panel;
	g_autofree char *body = NULL;
	size_t size;
	struct page page = { open_memstream(&body, &size), 1, false };

	put_text(&page, MARGIN, "font-size=\"17\"", "%s", view->title);
	put_warning(&page, histogram->dropped + histogram->missed,
		    " events were lost and are not shown");
	put_warning(&page, view->unreturned, UNRETURNED_WORDS);
	for (guint i = 0; !page.cut && (panel = histogram_panel(view->distributions, i)); i++)
		put_panel(&page, histogram, panel);
	put_warning(&page, page.cut ? MAX_LINES : 0, " lines are drawn; --json has all");
	fclose(page.body);
	svg_begin(stream, WIDTH, baseline(&page) + MARGIN);
	fputs(body, stream);
	svg_end(stream);
}
