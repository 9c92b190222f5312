/* SPDX-License-Identifier: GPL-2.0 */
/* From a question to the triggers that count its answer. */
#ifndef KSTALL_HIST_COLLECT_H
#define KSTALL_HIST_COLLECT_H

#include "capture/capture.h"
#include "hist/histogram.h"

/* question.c: what "kstall hist" is asked: a preset or an event, as the options have adjusted it. */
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

/* plan.c: the writes to tracefs that answer a question. They are either made or printed. */
#define IS_SELECTED " && selected == 1"

struct trigger {
	const char *system, *event, *text;
};

struct plan {
	const struct question *question;
	const char *group; /* names the dynamic events */
	const char *system, *event; /* that has the histogram */
	GPtrArray *definitions; /* of dynamic events */
	GArray *triggers;
	bool is_script;
	const char *chosen; /* tests for the target, each after " && " */
	const char *cut_event; /* fires for the waits that the run cuts short, or NULL */
};

/* With the definitions that make the event exist. A NULL @group is a script's. */
struct plan *plan_new(const struct question *question, const char *group);

/* Adds the triggers that count. @wide_keys has a bit for each key of --by that is FIELD_WIDE. */
void plan_count(struct plan *plan, enum field_kind kind, unsigned int wide_keys);

/* Adds one on the cut event, whose census passes @test. */
void plan_count_cut(struct plan *plan, enum cut cut, const char *test);

#define plan_define(plan, ...) g_ptr_array_add((plan)->definitions, g_strdup_printf(__VA_ARGS__))
#define plan_trigger(plan, ...) add_row((plan)->triggers, struct trigger, __VA_ARGS__)

/* Prints a shell script that asks @question, shows the hist file and cleans up. */
void plan_print(const struct question *question, const struct target *target);

/* trigger.c: hist triggers at work, in the tool's own tracefs instance. */
struct collector {
	struct plan *plan;
	enum field_kind kind;
	u64 missed_before;
	int census; /* the module's file, if the plan has a cut event */
};

/* Starts to count, or dies with the reason. instance_remove() and module_release() stop it. */
struct collector collector_start(const struct question *question, const struct run *run);

/* All that was counted so far. Each reading adds the waits that are under way. */
struct histogram *collector_read(const struct collector *collector);

/* Takes the probes out of user code. Returns how many of its calls were not seen to end. */
u64 collector_stop(const struct collector *collector);

/* Empties the table that pairs user probes once it is filling up. Returns the calls that it dropped. */
u64 collector_make_room(const struct collector *collector);

/* uprobes.c: times user code: two uprobes, and hist triggers that pair them into a synthetic event. */
struct user_probe;

/* The kernel never frees an entry, and takes one for each thread and depth of call. */
#define MIN_PAIRS 8192

/* @spec is a function, or two USDT probes as BEGIN,END. If @path lacks them: NULL, or death. */
struct user_probe *user_probe_find(const char *path, const char *spec, bool required);

/* The steps that make the plan's event fire: its dynamic events, their triggers, and the probes. */
void user_probe_define(struct plan *plan);
void user_probe_pair(struct plan *plan);
void user_probe_attach(const struct plan *plan, const struct run *run);

/* attach.c: puts uprobe events into the target's processes, and no others, for as long as the tool lives. */
/* Attaches the events with these two ids, in that order, or dies. */
void attach_probes(u64 first, u64 second, const struct run *run, bool with_children);

/* Until they are detached, a thread hands each line of the instance's trace to @take, unless that is NULL. */
void follow_trace(void (*take)(const char *line));

/* In the opposite order. It also happens at exit. */
void detach_probes(void);

/* Has the instance's events fire only for the target's present threads, and whatever they fork. */
void pidfilter_set(const struct run *run, bool with_children);

#endif
