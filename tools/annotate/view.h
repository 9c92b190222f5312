/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_ANNOTATE_VIEW_H
#define KSTALL_ANNOTATE_VIEW_H

#include "annotate/listing.h"

/* Its text is clean. */
struct annotation {
	const char *symbol;
	const char *path;
	const char *event;
	u64 nr_samples;
	const struct listing *listing;
};

void annotation_print(const struct annotation *annotation);
void annotation_print_json(const struct annotation *annotation);

#endif
