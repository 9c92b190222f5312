// SPDX-License-Identifier: GPL-2.0
/* The text of a hist file, through hist --from. */
#include "fuzz.h"
#include "hist/histogram.h"

static void draw(const struct histogram *histogram, enum order order)
{
	struct distributions *distributions = distributions_new(histogram, order);
	struct histogram_view view = { distributions, histogram->field, histogram->field, 0 };

	histogram_print(&view);
	histogram_print_json(&view);
	expect_text();
	histogram_write_svg(&view, stdout);
	expect_svg();
	distributions_free(distributions);
}

static void read_as(const char *original, const char *field, enum field_kind kind, enum order order)
{
	g_autofree char *text = g_strdup(original);
	struct histogram *histogram = histogram_parse(text, field, kind), *gain;

	draw(histogram, order);
	gain = histogram_since(histogram, histogram, false);
	g_assert_cmpuint(gain->buckets->len, ==, 0);
	histogram_free(gain);
	histogram_free(histogram);
}

/* The length stands in for the options, and for what a live event's format says. */
static void read_with_options(void *text)
{
	read_as(text, strlen(text) % 2 ? "disk" : NULL, strlen(text) / 2 % FIELD_UNKNOWN,
		strlen(text) / 6 % 2 ? ORDER_COUNT : ORDER_KEY);
}

void fuzz_text(void *text)
{
	is_accepted(read_with_options, arena_keep(text, g_free));
	read_as(text, NULL, FIELD_UNKNOWN, ORDER_DEFAULT);
}
