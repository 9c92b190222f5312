/* SPDX-License-Identifier: GPL-2.0 */
/* Weighted stacks, from a recording or a folded file: what a flame graph is drawn from. */
#ifndef KSTALL_RECORDING_PROFILE_H
#define KSTALL_RECORDING_PROFILE_H

#include "recording/recording.h"

#define PROFILE_MAX_DEPTH 4096
#define PROFILE_MAX_STACKS 5000000

/* Joins frames. It sorts before all clean text, so stacks with a common root sort together. */
#define FRAME_SEPARATOR "\1"

/* The frame between a sleeper's stack and its waker's. */
#define WAKER_DIVIDER "--"

struct profile_stack {
	const char *frames; /* root first */
	double weight;
	enum kst_bucket reason; /* of its last "[reason]" frame below any waker, or KST_UNKNOWN */
	double before; /* in a diff: the part of the weight that the first run gave */
};

struct profile {
	GArray *stacks; /* distinct and sorted, after profile_finish() */
	bool has_reasons; /* if so, weights are microseconds */
	bool is_diff;
	size_t nr_ignored; /* lines of a folded file */
	char *text;
	GStringChunk *strings;
};

/* Takes over @text, which may be NULL. Stacks can point into it, or into ->strings. */
struct profile *profile_new(char *text);
void profile_free(struct profile *profile);

/* Changes and keeps @frames, which are clean and joined by ';'. */
bool profile_add(struct profile *profile, char *frames, double weight, GError **error);
void profile_finish(struct profile *profile);

/* Drops the stacks whose reason has its BIT_ULL() in @reasons. */
void profile_hide(struct profile *profile, u64 reasons);

/* Drops the stacks that start with the frame @root. */
void profile_drop_root(struct profile *profile, const char *root);

#endif
