/* SPDX-License-Identifier: GPL-2.0 */
/* A file that a command takes stacks from: a recording, or folded stacks. Failures are fatal. */
#ifndef KSTALL_ANALYSIS_SOURCE_H
#define KSTALL_ANALYSIS_SOURCE_H

#include "recording/profile.h"

struct source {
	const char *name; /* for messages */
	struct recording *recording; /* or else: */
	struct profile *folded;
};

/* Which of a recording's stacks to take. */
struct selection {
	const struct kind *kind;
	const char *event; /* NULL: the first */
	bool with_idle;
};

struct kind {
	const char *name;
	const char *title;
	/* NULL for the kind that weighs samples, not time. */
	struct profile *(*fold_time)(const struct recording *recording, GError **error);
};

const struct kind *kind_find(const char *name);

struct source source_open(const char *path);
void source_close(struct source *source);

/* Call once. The caller frees the profile, which outlives @source. */
struct profile *source_profile(struct source *source, const struct selection *selection);

#endif
