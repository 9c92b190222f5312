/* SPDX-License-Identifier: GPL-2.0 */
/* Weighted stacks, from a recording or a folded file: what a flame graph is drawn from. */
#ifndef KSTALL_RECORDING_PROFILE_H
#define KSTALL_RECORDING_PROFILE_H

#include "recording/recording.h"

/* The frame between a sleeper's stack and its waker's. */
#define WAKER_DIVIDER "--"

/* Frames, root first. Stacks share their parts, in each of which the frames are joined by ';'. */
struct frames {
	const char *part; /* NULL after the last frame */
	const char *const *more; /* NULL, or further parts up to a NULL */
};

struct frame {
	const char *name; /* not terminated */
	int length;
};

struct profile_stack {
	struct frames frames;
	double weight;
	double before; /* in a diff: the part of the weight that the first run gave */
	enum kst_bucket reason; /* of its last "[reason]" frame below any waker, or KST_UNKNOWN */
};

struct profile {
	GArray *stacks; /* distinct and sorted, after profile_finish() */
	bool has_reasons; /* if so, weights are microseconds */
	bool is_diff;
	size_t nr_ignored; /* lines of a folded file */
	size_t size; /* of all stacks, were they spelled out */
};

/* profile.c. Takes the next frame off @frames, which must have one. */
struct frame frames_next(struct frames *frames);

/* A copy of each frame's name, valid until the next call. */
const GPtrArray *frames_split(struct frames frames);

struct profile *profile_new(void);
bool profile_add(struct profile *profile, struct frames frames, double weight, GError **error);
void profile_finish(struct profile *profile);
double profile_total(const struct profile *profile);

/* Drops the stacks whose reason has its BIT_ULL() in @reasons, and those above the frame @root. */
void profile_hide(struct profile *profile, u64 reasons, const char *root);

/* fold.c. The off-CPU time, by name, frames and reason; then with the wakers on top. */
struct profile *profile_from_waits(const struct recording *recording, GError **error);
struct profile *profile_from_wakes(const struct recording *recording, GError **error);

/* The weights of @event, or of the first event for NULL. */
struct profile *profile_from_samples(const struct recording *recording, const char *event,
				     bool with_idle, GError **error);

/* Waits and samples in microseconds, each name's samples scaled to its CPU time. */
struct profile *profile_from_wall(const struct recording *recording, GError **error);

/*
 * folded.c: "root;caller;leaf weight" on each line, as flame graph tools exchange it. Parsing takes
 * over @text. It skips blank lines and "# " comments, and counts what is above or below the stacks.
 */
struct profile *folded_parse(char *text, GError **error);
void folded_write(FILE *stream, const struct profile *profile);

#endif
