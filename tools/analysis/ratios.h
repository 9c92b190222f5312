/* SPDX-License-Identifier: GPL-2.0 */
/* Several events that were sampled in one window, side by side for each function. */
#ifndef KSTALL_ANALYSIS_RATIOS_H
#define KSTALL_ANALYSIS_RATIOS_H

#include <kstall/samples.h>

#include "analysis/functions.h"

/* With fewer samples of either event, chance moves a ratio by more than a fifth. */
#define RATIO_MIN_SAMPLES 50

#define NR_RATIOS 5

struct event_ratio {
	const char *key;
	const char *heading;
	const char *dividend;
	const char *divisor;
	int factor;
	bool is_share;
};

struct ratios {
	guint nr_events;
	const char *events[KST_MAX_EVENTS];
	struct functions *functions[KST_MAX_EVENTS];
	guint nr_known;
	const struct event_ratio *known[NR_RATIOS]; /* those whose events were both sampled */
};

/* NULL unless @recording has several events. */
struct ratios *ratios_new(const struct recording *recording);
void ratios_free(struct ratios *ratios);

/* How far @event moved in @function itself; for a NULL @function, in all. */
double ratios_weight(const struct ratios *ratios, const char *event, const char *function);

/* NaN where there are too few samples. */
double ratios_value(const struct ratios *ratios, const struct event_ratio *ratio,
		    const char *function);

#endif
