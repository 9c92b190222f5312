/* SPDX-License-Identifier: GPL-2.0 */
/* What "kstall hist" is asked: a preset or an event, as the options have adjusted it. */
#ifndef KSTALL_HIST_QUESTION_H
#define KSTALL_HIST_QUESTION_H

#include "capture/target.h"
#include "cli/command.h"

#define MODULE_SYSTEM "kstall"

struct question {
	const char *name;
	const char *title;
	const char *system; /* NULL with @probe, which makes its own event */
	const char *event;
	const char *of;
	const char *by;
	const char *where;
	bool exact;
	u64 width; /* of linear buckets, or 0 */
	u64 entries;

	const char *functions; /* for the module's setting */
	const char *sample_event; /* likewise */
	struct user_probe *probe;
	bool with_children; /* -p also selects the children that are there already */
};

static inline bool question_uses_module(const struct question *question)
{
	return !g_strcmp0(question->system, MODULE_SYSTEM);
}

/* presets.c: the question that @words, the operands, ask by themselves. Dies if there is none. */
struct question preset_question(char *const *words, const struct target *target);

/* question.c: dies unless the options are safe to put into a trigger. */
void question_adjust(struct question *question, const struct options *options);

#endif
