// SPDX-License-Identifier: GPL-2.0
#include "render/views.h"
#include "util/output.h"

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
static const struct trend {
	const char *name;
	const char *colour;
	double limit; /* the largest ratio of the second share to the first */
} trends[] = {
	{ "vanished", "#5b93dd", 0 },	  { "half or less", "#8fb9ee", 0.5 },
	{ "shrank", "#c6dcf6", 1 / 1.1 }, { "within 10%", "#e6e4df", 1.1 },
	{ "grew", "#f8cdc2", 2 },	  { "over double", "#f39d8a", G_MAXDOUBLE },
	{ "new", "#ea6a55", INFINITY },
};

struct canvas {
	FILE *stream;
	const struct profile *profile;
	double total;
};

/* What a call's weight is made of. */
struct split {
	double before; /* as in struct profile_stack */
	double by_reason[KST_NR_BUCKETS + 1]; /* KST_UNKNOWN: stacks without a reason */
};

static struct split split_of(const struct canvas *canvas, const struct call *call)
{
	const struct profile_stack *stacks = (void *)canvas->profile->stacks->data;
	struct split split = {};

	for (guint i = call->first; i < call->end; i++) {
		split.before += stacks[i].before;
		split.by_reason[stacks[i].reason] += stacks[i].weight;
	}
	return split;
}

static double width_of(const struct canvas *canvas, const struct call *call)
{
	return call->weight / canvas->total * (WIDTH - 2 * MARGIN);
}

static struct label format_weight(const struct canvas *canvas, double weight)
{
	if (canvas->profile->has_reasons && weight * NSEC_PER_USEC < (double)G_MAXINT64)
		return format_duration((u64)(weight * NSEC_PER_USEC));
	return format_label("%.12g", weight);
}

static const char *colour_of(const struct canvas *canvas, const struct call *call,
			     const struct split *split, const char *name)
{
	const struct trend *trend = trends;

	if (canvas->profile->is_diff) {
		while (call->weight / split->before - 1 > trend->limit)
			trend++;
		return trend->colour;
	}
	for (int reason = KST_FIRST_REASON; reason < KST_NR_BUCKETS; reason++)
		if (split->by_reason[reason] >= call->weight * DOMINANT_SHARE)
			return reason_colours[reason];
	if (split->by_reason[KST_UNKNOWN] < call->weight * DOMINANT_SHARE)
		return MIXED_COLOUR;
	return plain_colours[g_str_hash(name) / 3 % ARRAY_SIZE(plain_colours)];
}

static void put_box(const struct canvas *canvas, const struct call *call, double x)
{
	g_autofree char *name = g_strndup(call->frame.name, call->frame.length);
	g_autofree char *escaped = g_markup_escape_text(name, -1);
	double width = width_of(canvas, call), y = -(call->depth + 1) * ROW_HEIGHT;
	int room = (int)((width - 6) / LETTER_WIDTH);
	struct split split = split_of(canvas, call);
	FILE *stream = canvas->stream;

	fprintf(stream, "<g data-depth=\"%d\" data-weights=\"", call->depth);
	for (int reason = KST_FIRST_REASON, count = 0; reason <= KST_UNKNOWN; reason++)
		if (split.by_reason[reason])
			fprintf(stream, "%s%s:%.15g", count++ ? " " : "", kst_bucket_name(reason),
				split.by_reason[reason]);
	fprintf(stream, "\"%s><title>%s", width < MIN_BOX_WIDTH ? " display=\"none\"" : "",
		escaped);
	if (canvas->profile->is_diff)
		fprintf(stream, " (%.2f%% before, %.2f%% after)</title>", 2 * split.before,
			2 * (call->weight - split.before));
	else
		fprintf(stream, " (%s, %.2f%%)</title>", format_weight(canvas, call->weight).text,
			100 * call->weight / canvas->total);
	svg_rect(stream, x, y, width, ROW_HEIGHT - 1, colour_of(canvas, call, &split, name));
	svg_text(stream, x + 3, y + 12, "", "%s", room < 3 ? "" : text_shorten(name, room));
	fputs("</g>\n", stream);
}

static double put_legend_entry(FILE *stream, double x, const char *reason, const char *colour,
			       const char *text)
{
	fprintf(stream, "<g data-reason=\"%s\">", reason);
	svg_rect(stream, round(x), 56, 12, 12, colour);
	svg_text(stream, round(x) + 16, 66, "", "%s", text);
	fputs("</g>\n", stream);
	return x + 26 + (double)strlen(text) * LETTER_WIDTH * 11 / 12;
}

static void put_legend(const struct canvas *canvas, struct split all)
{
	FILE *stream = canvas->stream;
	double x = MARGIN;

	fputs("<g id=\"legend\">\n", stream);
	for (int i = KST_FIRST_REASON; i < KST_NR_BUCKETS; i++)
		if (all.by_reason[i])
			x = put_legend_entry(stream, x, kst_bucket_name(i), reason_colours[i],
					     text_of("%s %s", kst_bucket_name(i),
						     format_weight(canvas, all.by_reason[i]).text));
	if (canvas->profile->has_reasons)
		put_legend_entry(stream, x, "", MIXED_COLOUR, "mixed");
	for (size_t i = 0; canvas->profile->is_diff && i < ARRAY_SIZE(trends); i++)
		x = put_legend_entry(stream, x, "", trends[i].colour, trends[i].name);
	fputs("</g>\n", stream);
}

void flame_write(FILE *stream, const struct profile *profile, const char *title,
		 const char *subtitle)
{
	static const char style[] = "#boxes g, #legend g, .button { cursor: pointer }\n"
				    "#boxes rect { stroke: #fff; stroke-width: 0.4 }\n"
				    "#boxes g:hover rect { stroke: #000; stroke-width: 1 }\n"
				    "#boxes .match rect { fill: #e84fe0 }\n"
				    "#legend { font-size: 11px }\n"
				    ".faded { opacity: 0.4 }\n"
				    ".button { fill: #1558b0 }\n";
	double *next_x = arena_new(double, MAX_BOXES + 1); /* at each depth */
	struct canvas canvas = { stream, profile, profile_total(profile) };
	int base = HEADER_HEIGHT;
	bool pruned;
	const GArray *calls = find_calls(profile, MAX_BOXES, &pruned);

	for_each_row(const struct call, call, calls)
		if (width_of(&canvas, call) >= MIN_BOX_WIDTH)
			base = MAX(base, HEADER_HEIGHT + (call->depth + 1) * ROW_HEIGHT);
	svg_begin(stream, WIDTH, base + FOOTER_HEIGHT);
	fprintf(stream, "<style>\n%s</style>\n", style);
	svg_text(stream, MARGIN, 24, "id=\"title\" font-size=\"17\"", "%s", title);
	svg_text(stream, MARGIN, 44, "fill=\"#666\"", "%s%s", subtitle,
		 pruned ? text_of("; only the %s widest boxes are drawn",
				  format_count(MAX_BOXES).text) :
			  "");
	put_legend(&canvas, split_of(&canvas, (void *)calls->data));

	/* Parents come before their children, which is how the script rebuilds the tree. */
	fprintf(stream, "<g id=\"boxes\" transform=\"translate(0 %d)\">\n", base);
	for_each_row(const struct call, call, calls) {
		put_box(&canvas, call, MARGIN + next_x[call->depth]);
		next_x[call->depth + 1] = next_x[call->depth];
		next_x[call->depth] += width_of(&canvas, call);
	}
	fprintf(stream,
		"</g>\n<script><![CDATA[\n%s\n"
		"flameGraph({width: %d, margin: %d, header: %d, footer: %d, row: %d, char: %g,\n"
		"minBox: %g, dominant: %g, mixed: '%s', isTime: %d, isDiff: %d});\n]]></script>\n",
		flame_script, WIDTH, MARGIN, HEADER_HEIGHT, FOOTER_HEIGHT, ROW_HEIGHT, LETTER_WIDTH,
		MIN_BOX_WIDTH, DOMINANT_SHARE, MIXED_COLOUR, profile->has_reasons,
		profile->is_diff);
	svg_end(stream);
}
