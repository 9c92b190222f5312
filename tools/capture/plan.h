/* SPDX-License-Identifier: GPL-2.0 */
/* The writes to tracefs that answer a question. They are either made or printed. */
#ifndef KSTALL_CAPTURE_PLAN_H
#define KSTALL_CAPTURE_PLAN_H

#include "capture/question.h"
#include "recording/histogram.h"

struct trigger {
	const char *system;
	const char *event;
	char *text;
};

struct plan {
	const struct question *question;
	const char *group; /* names the dynamic events */
	const char *system, *event; /* that has the histogram */
	GPtrArray *definitions; /* of dynamic events */
	GArray *triggers;
};

/* All that makes the event exist and fire. */
struct plan *plan_new(const struct question *question, const char *group);

/* Adds the triggers that count. With @selected, of the module's selection only. */
void plan_count(struct plan *plan, enum field_kind kind, bool selected);

void plan_define(struct plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);
void plan_trigger(struct plan *plan, const char *system, const char *event, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* Prints a shell script that asks @question, shows the hist file and cleans up. */
void plan_print(const struct question *question, const struct target *target);

#endif
