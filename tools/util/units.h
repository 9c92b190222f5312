/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers as people read them. Each result is a value, so it needs no buffer and no freeing. */
#ifndef KSTALL_UTIL_UNITS_H
#define KSTALL_UTIL_UNITS_H

#include "util/base.h"

struct label {
	char text[32];
};

struct label format_label(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Three significant digits and a unit: "4.12 s", "310 us". */
struct label format_duration(u64 ns);

/* "1,204,311" */
struct label format_count(u64 count);

static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

/* Four significant digits, and all of a whole part: "0.02773", "1,204,311" */
struct label format_real(double value);

/* "12.5%", "<0.1%" */
struct label format_share(u64 part, u64 whole);
struct label format_fraction(double share);

/* @part of @whole as up to @width '#' characters; @width is below 32. */
struct label format_bar(u64 part, u64 whole, int width);

#endif
