/* SPDX-License-Identifier: GPL-2.0 */
/* The writes to tracefs that answer a question. They are either made or printed. */
#ifndef KSTALL_HIST_PLAN_H
#define KSTALL_HIST_PLAN_H

#include "hist/question.h"
#include "hist/histogram.h"

#define IS_SELECTED " && selected == 1"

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
	bool is_script;
	const char *chosen; /* tests for the target, each after " && " */
	char *cut_event; /* fires for the waits that the run cuts short, or NULL */
};

/* With the definitions that make the event exist. A NULL @group is a script's. */
struct plan *plan_new(const struct question *question, const char *group);

/* Adds the triggers that count. @wide_keys has a bit for each key of --by that is FIELD_WIDE. */
void plan_count(struct plan *plan, enum field_kind kind, unsigned int wide_keys);

/* Adds one on the cut event, whose census passes @test. */
void plan_count_cut(struct plan *plan, enum cut cut, const char *test);

void plan_define(struct plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);
void plan_trigger(struct plan *plan, const char *system, const char *event, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* Prints a shell script that asks @question, shows the hist file and cleans up. */
void plan_print(const struct question *question, const struct target *target);

#endif
