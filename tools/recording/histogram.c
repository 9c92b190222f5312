// SPDX-License-Identifier: GPL-2.0
#include "recording/histogram.h"

#include <string.h>

#include "util/message.h"
#include "util/text.h"

static bool number_after(const char *line, const char *label, u64 *value)
{
	const char *start = strstr(line, label);
	char *end;

	if (!start)
		return false;
	start += strlen(label);
	*value = g_ascii_strtoull(start, &end, 10);
	return end != start;
}

bool histogram_parse(struct histogram *histogram, char *text, GError **error)
{
	const char *line;

	*histogram = (struct histogram){};
	while ((line = text_next_line(&text))) {
		u64 bucket, count, ns;

		if (number_after(line, "Dropped:", &histogram->dropped) || *line != '{')
			continue;
		if (!number_after(line, "~ 2^", &bucket) || bucket >= HISTOGRAM_BUCKETS ||
		    !number_after(line, "hitcount:", &count) || !number_after(line, " ns:", &ns))
			return fail(error, "cannot read the histogram line '%s'", line);
		histogram->counts[bucket] += count;
		histogram->count += count;
		histogram->total_ns += ns;
	}
	return true;
}

int histogram_percentile(const struct histogram *histogram, unsigned int permille)
{
	u64 rank = (histogram->count * permille + 999) / 1000;
	int bucket = 0;

	for (; histogram->counts[bucket] < rank; bucket++)
		rank -= histogram->counts[bucket];
	return bucket;
}
