/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU part of the why view, and the functions view. */
#ifndef KSTALL_RENDER_CPU_H
#define KSTALL_RENDER_CPU_H

#include "analysis/functions.h"
#include "util/json.h"

/* why_cpu.c. The text has at most this many lines, and none without samples. */
#define WHY_CPU_LINES 7

void why_print_cpu(const struct recording *recording);
void why_add_cpu(struct json_object *document, const struct recording *recording);

/* functions.c */
struct functions_view {
	const char *event; /* from samples_event() */
	bool by_thread;
	bool callers;
};

void functions_print(const struct recording *recording, const struct functions_view *view);
void functions_print_json(const struct recording *recording, const struct functions_view *view);

/* The first @limit functions, as shares of @whole. */
void functions_add_json(struct json_object *array, const struct functions *functions, double whole,
			guint limit, bool callers);

/* Says how much of the profile was held back, if any was. */
void print_held_back(const struct functions *functions);

/* "storm 80.1%, kswapd0 19.9%", to be freed. */
char *describe_threads(const struct function *function);

/* ratios.c. Both add nothing unless there are several events; the text follows @leading's order. */
void ratios_print(const struct recording *recording, const struct functions *leading);
void ratios_add_json(struct json_object *document, const struct recording *recording);

#endif
