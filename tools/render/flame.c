// SPDX-License-Identifier: GPL-2.0
#include "render/flame.h"

#include <string.h>

#include "analysis/calltree.h"
#include "util/units.h"
#include "util/text.h"

/* A browser stays quick with this many. */
#define MAX_BOXES 20000

/* In pixels. The script gets these too, and lays out boxes by the same rules. */
#define WIDTH 1200
#define MARGIN 10
#define HEADER_HEIGHT 84
#define FOOTER_HEIGHT 30
#define ROW_HEIGHT 17
#define LETTER_WIDTH 7.25
#define MIN_BOX_WIDTH 0.3

/* A box takes a reason's colour if this much of it has that reason. */
#define DOMINANT_SHARE 0.75
#define MIXED_COLOUR "#d5d2cb"

/* Waits for a CPU are warm, memory is green, devices are blue, locks are purple. */
static const char *const reason_colours[KST_NR_BUCKETS] = {
	[KST_RUNQ] = "#f6cf57",	   [KST_PREEMPTED] = "#f59e5b", [KST_LOCK] = "#ee7f9d",
	[KST_RECLAIM] = "#46bfa9", [KST_FAULT] = "#a4d465",	[KST_FUTEX] = "#c9a7ee",
	[KST_IO] = "#62aef5",	   [KST_BLOCKED] = "#c49a7c",	[KST_SLEEP] = "#b9cfe2",
};

/* For stacks without a reason. */
static const char *const plain_colours[] = {
	"#f2905a", "#f5a962", "#f7c05e", "#ef7f62", "#f4b183", "#eccb6b",
};

/* For a diff, from a share that is gone to one that is new. */
enum trend {
	VANISHED,
	SHRANK_MUCH,
	SHRANK,
	STEADY,
	GREW,
	GREW_MUCH,
	APPEARED,
	NR_TRENDS,
};

static const struct {
	const char *name;
	const char *colour;
	double limit; /* the largest ratio of the second share to the first */
} trends[NR_TRENDS] = {
	[VANISHED] = { "vanished", "#5b93dd", 0 },
	[SHRANK_MUCH] = { "half or less", "#8fb9ee", 0.5 },
	[SHRANK] = { "shrank", "#c6dcf6", 1 / 1.1 },
	[STEADY] = { "within 10%", "#e6e4df", 1.1 },
	[GREW] = { "grew", "#f8cdc2", 2 },
	[GREW_MUCH] = { "over double", "#f39d8a", G_MAXDOUBLE },
	[APPEARED] = { "new", "#ea6a55", G_MAXDOUBLE },
};

struct canvas {
	FILE *stream;
	bool has_reasons;
	bool is_diff;
	double total;
};

static double width_of(const struct canvas *canvas, const struct call *call)
{
	return call->weight / canvas->total * (WIDTH - 2 * MARGIN);
}

static void put_escaped(const struct canvas *canvas, const char *text, gssize length)
{
	char *escaped = g_markup_escape_text(text, length);

	fputs(escaped, canvas->stream);
	g_free(escaped);
}

static struct label format_weight(const struct canvas *canvas, double weight)
{
	struct label label;

	if (canvas->has_reasons && weight * NSEC_PER_USEC < (double)G_MAXINT64)
		return format_duration((u64)(weight * NSEC_PER_USEC));
	g_snprintf(label.text, sizeof(label.text), "%.12g", weight);
	return label;
}

static enum trend trend_of(const struct call *call)
{
	enum trend trend = VANISHED;

	if (!call->before)
		return APPEARED;
	while (trend < GREW_MUCH && call->weight / call->before - 1 > trends[trend].limit)
		trend++;
	return trend;
}

static const char *colour_of(const struct canvas *canvas, const struct call *call)
{
	guint hash = 0;

	if (canvas->is_diff)
		return trends[trend_of(call)].colour;
	for (int reason = KST_FIRST_REASON; reason < KST_NR_BUCKETS; reason++)
		if (call->by_reason[reason] >= call->weight * DOMINANT_SHARE)
			return reason_colours[reason];
	if (call->by_reason[KST_UNKNOWN] < call->weight * DOMINANT_SHARE)
		return MIXED_COLOUR;

	for (int i = 0; i < call->name_length; i++)
		hash = hash * 31 + (guchar)call->name[i];
	return plain_colours[hash % ARRAY_SIZE(plain_colours)];
}

static void put_label(const struct canvas *canvas, const struct call *call, double width)
{
	int room = (int)((width - 6) / LETTER_WIDTH);
	char *label;

	if (room < 3)
		return;
	label = g_strndup(call->name, call->name_length);
	put_escaped(canvas, text_shorten(label, room), -1);
	g_free(label);
}

static void put_box(const struct canvas *canvas, const struct call *call, double x)
{
	double width = width_of(canvas, call);
	int y = -(call->depth + 1) * ROW_HEIGHT;
	FILE *stream = canvas->stream;
	const char *gap = "";

	fprintf(stream, "<g data-depth=\"%d\" data-weights=\"", call->depth);
	for (int reason = KST_FIRST_REASON; reason <= KST_UNKNOWN; reason++) {
		if (!call->by_reason[reason])
			continue;
		fprintf(stream, "%s%s:%.15g", gap, kst_bucket_name(reason),
			call->by_reason[reason]);
		gap = " ";
	}
	fprintf(stream, "\"%s><title>", width < MIN_BOX_WIDTH ? " display=\"none\"" : "");
	put_escaped(canvas, call->name, call->name_length);
	if (canvas->is_diff)
		fprintf(stream, " (%.2f%% before, %.2f%% after)</title>", 2 * call->before,
			2 * (call->weight - call->before));
	else
		fprintf(stream, " (%s, %.2f%%)</title>", format_weight(canvas, call->weight).text,
			100 * call->weight / canvas->total);
	fprintf(stream, "<rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" fill=\"%s\"/>", x,
		y, width, ROW_HEIGHT - 1, colour_of(canvas, call));
	fprintf(stream, "<text x=\"%.2f\" y=\"%d\">", x + 3, y + 12);
	put_label(canvas, call, width);
	fputs("</text></g>\n", stream);
}

/* Parents come before their children, which is how the script rebuilds the tree. */
static void put_boxes(const struct canvas *canvas, const struct call *call, double x)
{
	put_box(canvas, call, x);
	for (const struct call *child = call->first_child; child; child = child->next_sibling) {
		if (!child->kept)
			continue;
		put_boxes(canvas, child, x);
		x += width_of(canvas, child);
	}
}

static double put_legend_entry(const struct canvas *canvas, double x, const char *reason,
			       const char *colour, const char *text)
{
	FILE *stream = canvas->stream;

	fprintf(stream, "<g data-reason=\"%s\">", reason);
	fprintf(stream, "<rect x=\"%.0f\" y=\"56\" width=\"12\" height=\"12\" fill=\"%s\"/>", x,
		colour);
	fprintf(stream, "<text x=\"%.0f\" y=\"66\">%s</text></g>\n", x + 16, text);
	return x + 26 + (double)strlen(text) * LETTER_WIDTH * 11 / 12;
}

static void put_legend(const struct canvas *canvas, const struct call *root)
{
	double x = MARGIN;

	fputs("<g id=\"legend\">\n", canvas->stream);
	for (int reason = KST_FIRST_REASON; reason < KST_NR_BUCKETS; reason++) {
		const char *name = kst_bucket_name(reason);
		char text[64];

		if (!root->by_reason[reason])
			continue;
		g_snprintf(text, sizeof(text), "%s %s", name,
			   format_weight(canvas, root->by_reason[reason]).text);
		x = put_legend_entry(canvas, x, name, reason_colours[reason], text);
	}
	if (canvas->has_reasons)
		put_legend_entry(canvas, x, "", MIXED_COLOUR, "mixed");
	for (int trend = 0; canvas->is_diff && trend < NR_TRENDS; trend++)
		x = put_legend_entry(canvas, x, "", trends[trend].colour, trends[trend].name);
	fputs("</g>\n", canvas->stream);
}

static void put_header(const struct canvas *canvas, int height, const char *title,
		       const char *subtitle, bool pruned)
{
	FILE *stream = canvas->stream;

	fprintf(stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"\n"
		"viewBox=\"0 0 %d %d\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\"\n"
		"font-size=\"12\" fill=\"#1c1c1c\">\n",
		WIDTH, height, WIDTH, height);
	fputs("<style>\n"
	      "#boxes g, #legend g, .button { cursor: pointer }\n"
	      "#boxes rect { stroke: #fff; stroke-width: 0.4 }\n"
	      "#boxes g:hover rect { stroke: #000; stroke-width: 1 }\n"
	      "#boxes .match rect { fill: #e84fe0 }\n"
	      "#legend { font-size: 11px }\n"
	      ".faded { opacity: 0.4 }\n"
	      ".button { fill: #1558b0 }\n"
	      "</style>\n"
	      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
	      stream);

	fprintf(stream, "<text id=\"title\" x=\"%d\" y=\"24\" font-size=\"17\">", MARGIN);
	put_escaped(canvas, title, -1);
	fprintf(stream, "</text>\n<text x=\"%d\" y=\"44\" fill=\"#666\">", MARGIN);
	put_escaped(canvas, subtitle, -1);
	if (pruned)
		fprintf(stream, "; only the %s widest boxes are drawn",
			format_count(MAX_BOXES).text);
	fputs("</text>\n", stream);
}

static void put_script(const struct canvas *canvas)
{
	fprintf(canvas->stream,
		"<script><![CDATA[\n%s\n"
		"flameGraph({width: %d, margin: %d, header: %d, footer: %d, row: %d, char: %g,\n"
		"minBox: %g, dominant: %g, mixed: '%s', isTime: %d, isDiff: %d});\n]]></script>\n",
		flame_script, WIDTH, MARGIN, HEADER_HEIGHT, FOOTER_HEIGHT, ROW_HEIGHT, LETTER_WIDTH,
		MIN_BOX_WIDTH, DOMINANT_SHARE, MIXED_COLOUR, canvas->has_reasons, canvas->is_diff);
}

static int count_visible_rows(const struct canvas *canvas, const struct calltree *tree)
{
	int rows = 0;

	for (guint i = 0; i < tree->calls->len; i++) {
		const struct call *call = tree->calls->pdata[i];

		if (call->kept && width_of(canvas, call) >= MIN_BOX_WIDTH)
			rows = MAX(rows, call->depth + 1);
	}
	return rows;
}

void flame_write(FILE *stream, const struct profile *profile, const char *title,
		 const char *subtitle)
{
	struct calltree *tree = calltree_new(profile, MAX_BOXES);
	struct canvas canvas = { stream, profile->has_reasons, profile->is_diff,
				 tree->root->weight };
	int base = HEADER_HEIGHT + count_visible_rows(&canvas, tree) * ROW_HEIGHT;

	put_header(&canvas, base + FOOTER_HEIGHT, title, subtitle, tree->pruned);
	put_legend(&canvas, tree->root);
	fprintf(stream, "<g id=\"boxes\" transform=\"translate(0 %d)\">\n", base);
	put_boxes(&canvas, tree->root, MARGIN);
	fputs("</g>\n", stream);
	put_script(&canvas);
	fputs("</svg>\n", stream);
	calltree_free(tree);
}
