/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of watch and top, which follow the module's shared timeline. See Documentation/watch.md. */
#ifndef KSTALL_LIVE_LIVE_H
#define KSTALL_LIVE_LIVE_H

#include "capture/capture.h"
#include "render/views.h"

/* The text of an excerpt is the module's own, so whatever is wrong with it is a mismatch. */
#define parse_excerpt(text) recording_parse(g_strdup(text), "the module's excerpt")

/* reports.c: groups alarms by their root cause, and prints each group once it has had time to grow. */
void reports_start(const struct options *options);
/* Takes the alarms that the module has. */
void reports_gather(void);
void reports_miss(u64 count);
/* Prints those that are due, or @all. Returns the seconds until the next is, or 0 if there is none. */
double reports_print(bool all);
bool reports_are_enough(void);
void reports_sum_up(void);

/* shelf.c: a directory with the latest recordings. The first dies unless it can be written. */
void shelf_open(const char *directory, u64 max_mib);
/* Returns the file's name, or NULL once the user has been told why there is none. It hardly waits. */
const char *shelf_add(const char *recording, const char *time);

/* spans.c: has the module raise an alarm for each long span. The listener begins before spans_start(). */
void spans_find(const struct options *options);
void spans_attach(const struct run *run);
void spans_start(void);
/* Call it every few seconds. Returns how many have been missed since the last call. */
u64 spans_tidy(void);
void spans_stop(void);

/* totals.c: what each thread has done since the last reading. */
static inline bool total_is_stall(int index)
{
	if (index < KST_NR_CAUSES)
		return kst_class_of(index, KST_CPU) == KST_STALLED;
	return kst_class_of(KST_FOR_OTHER, index - KST_NR_CAUSES) == KST_STALLED;
}

enum grouping {
	BY_THREAD,
	BY_PROCESS,
	BY_CGROUP
};
#define GROUPINGS "thread|process|cgroup"

struct top_row {
	const char *key;
	u64 stalled_ns;
	u64 ns[KST_NR_TOTALS];
	u64 id; /* a pid, or that of a cgroup */
	const char *name;
	GHashTable *pids; /* of its threads */
};

struct frame_of_top {
	GPtrArray *rows; /* the most stalled first */
	u64 ns, nr_threads, nr_lost;
	enum grouping grouping;
};

/* The first reading is only what the next starts from. The second call is in the arena. */
void totals_read(void);
struct frame_of_top totals_group(enum grouping grouping);

/* board.c: a frame as text. A bar is BAR_WIDTH letters from BAR_LETTERS, or spaces, at BAR_COLUMN. */
#define BAR_COLUMN 46
#define BAR_WIDTH 16
#define BAR_LETTERS "qLdmkpiso."
#define BAR_LEGEND \
	"q CPU queue  L limit  d disk  m memory  k lock  p pipe  i interrupt  s stopped  o other  . work"

const char *board_title(const struct frame_of_top *frame);
const char *board_heading(const struct frame_of_top *frame);
const char *board_row(const struct frame_of_top *frame, const struct top_row *row);
/* On the last few seconds of the row's threads. */
const char *board_verdict(const struct top_row *row, double interval);

/* screen.c: top on a terminal, until the run ends or the user quits. */
void screen_run(struct run *run, enum grouping grouping, double interval, u64 count);

#endif
