// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

struct label format_label(const char *format, ...)
{
	struct label label;
	va_list args;

	va_start(args, format);
	g_vsnprintf(label.text, sizeof(label.text), format, args);
	va_end(args);
	return label;
}

struct label format_duration(u64 ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double value = (double)ns;
	size_t unit = 0;
	int decimals;

	for (; value >= 999.5 && unit < ARRAY_SIZE(units) - 1; unit++)
		value /= 1000;
	decimals = unit ? (value < 99.95) + (value < 9.995) : 0;
	return format_label("%.*f %s", decimals, value, units[unit]);
}

struct label format_count(u64 count)
{
	struct label label = {};
	char *out = label.text;
	char digits[24];
	int length = g_snprintf(digits, sizeof(digits), "%llu", count);

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	return label;
}

struct label format_real(double value)
{
	if (value >= 999.95 && value < 1e13)
		return format_count((u64)(value + 0.5));
	return format_label("%.4g", value);
}

struct label format_fraction(double share)
{
	if (!share || 100 * share >= 0.05)
		return format_label("%.1f%%", 100 * share);
	return (struct label){ "<0.1%" };
}

struct label format_bar(u64 part, u64 whole, int width)
{
	struct label label = {};

	if (whole)
		memset(label.text, '#', (size_t)((double)MIN(part, whole) / whole * width + 0.5));
	return label;
}
