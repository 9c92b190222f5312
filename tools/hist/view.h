/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram as bars, as JSON or as a picture. */
#ifndef KSTALL_HIST_VIEW_H
#define KSTALL_HIST_VIEW_H

#include <stdio.h>

#include "hist/distribution.h"

struct histogram_view {
	const struct distributions *distributions;
	const char *name; /* of the preset or event */
	const char *title;
	u64 missed; /* intervals that the module could not time */
	u64 unreturned; /* calls of user code that were not seen to end */
};

void histogram_print(const struct histogram_view *view);
void histogram_print_json(const struct histogram_view *view);
void histogram_write_svg(const struct histogram_view *view, FILE *stream);

/* What the bars and the picture share. */

/* The @i'th distribution to draw, or NULL: the groups if there are any, or else the whole. */
const struct distribution *histogram_panel(const struct distributions *distributions, guint i);

/* "1,025 to 2,048 us", to be freed. */
char *histogram_range(const struct histogram *histogram, s128 low, s128 high);

/* "peak, 2 unfinished", or ""; to be freed. */
char *histogram_remarks(const struct bucket *row);

#define UNRETURNED_WORDS \
	" more began, but were still under way or left by an exception, longjmp or tail call"

/* The lines below the bars, for g_strfreev(). */
char **histogram_summary(const struct histogram *histogram, const struct distribution *panel);

#endif
