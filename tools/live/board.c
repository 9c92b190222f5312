// SPDX-License-Identifier: GPL-2.0
#include "live/live.h"

#define NAME_WIDTH 23
#define MAX_CAUSES 3
#define MIN_VERDICT_SECONDS 5

/* clang-format off */
static const char letters[KST_NR_TOTALS] = {
	[KST_FOR_WORK] = '.',
	[KST_FOR_QUEUE] = 'q',
	[KST_FOR_QUOTA] = 'L', [KST_FOR_RT_LIMIT] = 'L', [KST_FOR_IO_LIMIT] = 'L',
	[KST_FOR_MEMORY_HIGH] = 'L',
	[KST_FOR_DISK] = 'd', [KST_FOR_DIRTY] = 'd', [KST_FOR_JOURNAL] = 'd',
	[KST_FOR_REMOTE_FS] = 'd', [KST_NR_CAUSES + KST_IO] = 'd',
	[KST_FOR_COMPACTION] = 'm', [KST_NR_CAUSES + KST_CPU_RECLAIM] = 'm',
	[KST_NR_CAUSES + KST_RECLAIM] = 'm', [KST_NR_CAUSES + KST_FAULT] = 'm',
	[KST_FOR_KERNEL_LOCK] = 'k', [KST_FOR_MUTEX] = 'k', [KST_FOR_FILE_LOCK] = 'k',
	[KST_FOR_PIPE_WRITE] = 'p', [KST_FOR_SOCKET_WRITE] = 'p',
	[KST_FOR_HARDIRQ] = 'i', [KST_FOR_SOFTIRQ] = 'i',
	[KST_FOR_IRQS_OFF] = 'i', [KST_FOR_PREEMPT_OFF] = 'q', [KST_FOR_LATE_TIMER] = 'i',
	[KST_FOR_STOPPED] = 's',
};
/* clang-format on */

const char *board_title(const struct frame_of_top *frame)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	u64 stalled_ns = 0, running_ns = 0;

	for_each_entry(const struct top_row, row, frame->rows) {
		stalled_ns += row->stalled_ns;
		running_ns += row->ns[KST_FOR_WORK];
	}
	return text_of("%s  In %s, %s thread%s ran for %s and stalled for %s.%s",
		       intern_take(g_date_time_format(now, "%F %T")),
		       format_duration(frame->ns).text, format_count(frame->nr_threads).text,
		       plural(frame->nr_threads), format_duration(running_ns).text,
		       format_duration(stalled_ns).text,
		       frame->nr_lost ? text_of(" %s more exited unseen.",
						format_count(frame->nr_lost).text) :
					"");
}

static const char *lay_out(const struct frame_of_top *frame, const char *const *cells,
			   const char *name)
{
	/* The end of a cgroup's path says the most. */
	long excess = g_utf8_strlen(name, -1) - NAME_WIDTH;
	const char *first =
		excess > 0 ? text_of("..%s", g_utf8_offset_to_pointer(name, excess + 2)) : name;

	if (frame->grouping != BY_CGROUP)
		first = text_of("%7s %s", cells[0], name);
	return intern_take(g_strchomp(g_strdup_printf(
		"%s%*s %4s %7s %7s  %-*s  %s", first, MAX(NAME_WIDTH - text_width(first), 0), "",
		cells[1], cells[2], cells[3], BAR_WIDTH, cells[4], cells[5])));
}

const char *board_heading(const struct frame_of_top *frame)
{
	static const char *const names[] = { "THREAD", "PROCESS", "CGROUP" };

	return lay_out(frame, (const char *[]){ "PID", "THR", "STALLED", "RUNNING", "", "CAUSES" },
		       names[frame->grouping]);
}

/* A full bar is the interval, or all that the row's threads did if that is more. */
static const char *bar_of(const struct top_row *row, u64 interval_ns)
{
	u64 whole_ns = MAX(interval_ns, row->stalled_ns + row->ns[KST_FOR_WORK]), ns = 0;
	GString *bar = arena_string("");

	for (const char *letter = BAR_LETTERS; *letter; letter++) {
		for (int i = 0; i < KST_NR_TOTALS; i++)
			if ((letters[i] ?: total_is_stall(i) ? 'o' : 0) == *letter)
				ns += row->ns[i];
		while ((double)bar->len + 0.5 <= fraction(ns, whole_ns) * BAR_WIDTH)
			g_string_append_c(bar, *letter);
	}
	return bar->str;
}

static const char *causes_of(const struct top_row *row, u64 interval_ns)
{
	GString *text = arena_string("");
	struct groups causes = {};

	for (int i = 0; i < KST_NR_TOTALS; i++)
		if (total_is_stall(i) &&
		    row->ns[i] >= MAX(interval_ns / 1000, row->stalled_ns / 20))
			groups_add(&causes, sizeof(struct sum),
				   i < KST_NR_CAUSES ? kst_cause_name(i) :
						       kst_bucket_name(i - KST_NR_CAUSES),
				   row->ns[i]);
	for_first_entries(const struct sum, cause, groups_rank(&causes), MAX_CAUSES)
		say(text, "%s%s %s", cause_nr ? ", " : "", cause->name,
		    format_share(cause->sum, interval_ns).text);
	return text->str;
}

const char *board_row(const struct frame_of_top *frame, const struct top_row *row)
{
	const char *const *cells =
		(const char *[]){ text_of("%llu", row->id),
				  text_of("%u", g_hash_table_size(row->pids)),
				  intern(format_share(row->stalled_ns, frame->ns).text),
				  intern(format_share(row->ns[KST_FOR_WORK], frame->ns).text),
				  bar_of(row, frame->ns),
				  causes_of(row, frame->ns) };

	return lay_out(frame, cells, row->name ?: text_of("cgroup %llu", row->id));
}

const char *board_verdict(const struct top_row *row, double interval)
{
	struct recording *recording;
	struct verdict verdict;
	const char *remedy;

	module_ask(text_of("recent %llu",
			   saturated(MAX(interval, MIN_VERDICT_SECONDS) * NSEC_PER_SEC)),
		   MISMATCH_FIX);
	recording = parse_excerpt(arena_keep(module_read("excerpt"), g_free));
	for_each_row(struct naming, naming, recording->namings)
		naming->selected =
			g_hash_table_contains(row->pids, GSIZE_TO_POINTER(naming->thread.pid));
	sum_timeline(recording);
	verdict = find_verdict(recording);
	remedy = verdict_remedy(&verdict);
	return text_of("Over the last %s: %s%s", format_duration(window_ns(recording)).text,
		       verdict_text(&verdict), remedy ? text_of(" Next, %s.", remedy) : "");
}
