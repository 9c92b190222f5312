/* SPDX-License-Identifier: GPL-2.0 */
/* The views of a recording. Each prints to stdout, as text or as the keys of a JSON document. */
#ifndef KSTALL_RENDER_VIEWS_H
#define KSTALL_RENDER_VIEWS_H

#include "analysis/path.h"
#include "analysis/stacks.h"
#include "analysis/whatif.h"
#include "analysis/why.h"
#include "util/json.h"

#define SCREEN_WIDTH 100

/* The options of the functions view. */
struct view_options {
	const char *event; /* from samples_event() */
	bool by_thread;
	bool callers;
};

typedef void view_fn(const struct recording *recording, const struct view_options *options);

view_fn why_print, why_print_json;
view_fn path_print, path_print_json;
view_fn threads_print, threads_print_json;
view_fn causes_print, causes_print_json;
view_fn locks_print, locks_print_json;
view_fn worst_print, worst_print_json;
view_fn functions_print, functions_print_json;

/* chains.c. "writer-1 (pid 412)", or "[irq]" */
const char *describe_party(struct party party);

/* An object with its pid and comm, and then what the next statement prints; or else null. */
#define json_in_party(key, party) \
	for (bool is_open = json_open_party(key, party); is_open; is_open = false, json_close())
bool json_open_party(const char *key, struct party party);
void json_party(const char *key, struct party party);

/* @sentence in lines that hang below @bullet, without the last newline. */
const char *wrapped_at(const char *bullet, const char *sentence, int width);
#define wrapped(bullet, sentence) wrapped_at(bullet, sentence, SCREEN_WIDTH)
const char *chain_in_words(const struct chain *chain);
void chains_print_json(const struct summary *summary);

/* verdict.c. The first two say what a thread is doing; the third makes that follow "waited 2 s". */
const char *describe_bucket(enum kst_bucket bucket);
const char *describe_node(const struct node *node);
const char *as_awaited(const char *doing);
const char *verdict_text(const struct verdict *verdict);
const char *verdict_remedy(const struct verdict *verdict); /* or NULL */

/* path.c. When an outlier or an alarm began. @format is GLib's. */
const char *time_of_day(const struct recording *recording, const struct outlier *event,
			const char *format);
const char *describe_step(const struct node *step);
/* The waits of the cycle that @last closes, in their order. */
GPtrArray *deadlock_members(const struct node *last);
/* The key "path", which is null for NULL. */
void path_print_key(const struct path *path);
/* The largest steps, with like ones summed: a struct sum for each, named by its description. */
GPtrArray *path_lines(const struct path *path);
#define path_line(line, span_ns)                                                      \
	text_shorten(text_of("%14s %7s  %s", format_share((line)->sum, span_ns).text, \
			     format_duration((line)->sum).text, (line)->name),        \
		     SCREEN_WIDTH)
/* The keys of an outlier or an alarm, but for its path. */
void event_print_json(const struct recording *recording, const struct finding *finding);
/* The keys "verdict" and "path"; the second adds "outliers". */
void finding_print_json(const struct verdict *verdict);
void verdict_print_json(const struct verdict *verdict);

/* why_cpu.c. The text has at most this many lines, and none without samples. */
#define WHY_CPU_LINES 7

void why_print_cpu(const struct recording *recording);
void why_print_cpu_json(const struct recording *recording);

/* functions.c. Says how much of the profile was held back, if any was. */
void print_held_back(const struct functions *functions);

/* "storm 80.1%, kswapd0 19.9%" */
const char *describe_threads(const struct function *function);

/* The first @limit functions, as shares of @whole. @ratios may be NULL. */
struct ratios;
void functions_list_json(const struct functions *functions, double whole, guint limit, bool callers,
			 const struct ratios *ratios);

/* ratios.c: several events side by side. NULL unless the recording has several. */
const struct ratios *ratios_new(const struct recording *recording);

/* In the order of @leading. */
void ratios_print(const struct ratios *ratios, const struct functions *leading);

/* Those of all functions for a NULL @function. */
void ratios_print_json(const struct ratios *ratios, const char *function);

/* diff.c */
struct comparison {
	const char *kind;
	const char *names[NR_SIDES]; /* clean */
	GPtrArray *functions, *buckets;
	bool per_second; /* else the buckets are shares */
	GPtrArray *causes; /* or NULL */
};

void diff_print(const struct comparison *comparison);
void diff_print_json(const struct comparison *comparison);

/* flame.c: one SVG, whose script is only for zoom, search and the legend. The Makefile adds that. */
extern const char flame_script[];

/* @profile must not be empty. @title and @subtitle are clean text. */
void flame_write(FILE *stream, const struct profile *profile, const char *title,
		 const char *subtitle);

#endif
