/* SPDX-License-Identifier: GPL-2.0 */
/* Weighted stacks, summed by function. */
#ifndef KSTALL_ANALYSIS_FUNCTIONS_H
#define KSTALL_ANALYSIS_FUNCTIONS_H

#include "recording/profile.h"

struct function {
	char *name;
	double self; /* of the stacks that end in it */
	double total; /* of those that hold it, each counted once */
	double irqs_off; /* the part of self with interrupts masked, seen or inferred */
	u64 nr_samples; /* behind self */
	GHashTable *callers; /* see parts_rank(); they split the total */
	GHashTable *threads; /* likewise, by name; they split self */
	u64 last_stack;
};

struct functions {
	const char *comm; /* NULL unless they are of one thread name */
	double total;
	double idle; /* not in the total */
	double irqs_off;
	double held_back; /* the part of irqs_off that is inferred */
	u64 nr_samples;
	GPtrArray *ranked; /* of struct function, by self and then by total */
	GHashTable *by_name;
	u64 nr_stacks;
};

/* The samples of @event, which comes from samples_event(). The recording must outlive them. */
struct functions *functions_of_samples(const struct recording *recording, const char *event);

/* The same for each thread name: an array of struct functions, largest first. */
GPtrArray *functions_by_thread(const struct recording *recording, const char *event);

/* A wait counts as self for the last function before the scheduler's. */
struct functions *functions_of_profile(const struct profile *profile);

void functions_free(struct functions *functions);

/* NULL if no stack holds it. */
const struct function *functions_find(const struct functions *functions, const char *name);

struct part {
	const char *name;
	double weight;
};

/* A function's callers or threads as an array of struct part, largest first. */
GArray *parts_rank(GHashTable *parts);

#endif
