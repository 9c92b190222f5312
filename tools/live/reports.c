// SPDX-License-Identifier: GPL-2.0
#include <kstall/snapshot.h>

#include "live/live.h"

/* The other victims of a cause have this long to come in. */
#define HOLD_US 400000
/* Stalls of one cause that follow each other as closely as this are one spell of it. */
#define PAUSE_NS (20 * NSEC_PER_MSEC)
#define MAX_HELD 16
#define MAX_UNFINISHED 100000
#define INDENT "    "

/* The alarms of one root cause. Its times are by the monotonic clock. */
struct report {
	char *key;
	u64 from, to;
	u64 nr_stalls, total_ns;
	GHashTable *pids;
	gint64 due_us;
	/* The one that tells the most: its excerpt, its position there, and its rank. */
	GRefString *excerpt;
	guint alarm, chain_length;
	u64 ns;
};

static const struct options *options;
static GQueue held;
/* The start of each thread's stall that has been taken before its end. */
static GHashTable *unfinished;
static u64 nr_reports, nr_stalls, nr_missed, nr_missed_told;

void reports_start(const struct options *given)
{
	options = given;
	unfinished = g_hash_table_new(NULL, NULL);
	json_use_lines();
	if (options->directory)
		shelf_open(options->directory, options->keep_mib ?: 256);
}

void reports_miss(u64 count)
{
	nr_missed += count;
}

bool reports_are_enough(void)
{
	return options->count && nr_reports >= options->count;
}

/* A disk or a limit is one cause whoever waits for it. A stopped or busy process is one by itself. */
static const char *key_of(const struct finding *finding)
{
	const struct node *root = finding->root;
	u64 first = G_MAXUINT64;

	if (root->closes_cycle) {
		for_each_entry(const struct node, member, deadlock_members(root))
			first = MIN(first, member->thread.pid);
		return text_of("deadlock %llu", first);
	}
	if (root->cause.id == KST_FOR_QUEUE)
		return root->cause.name;
	if (root->cause.id == KST_FOR_OTHER && class_of(root) == KST_STALLED)
		return strstr(kst_bucket_name(root->bucket), "reclaim") ?:
			       kst_bucket_name(root->bucket);
	if (root->cause.object ||
	    (root->cause.id >= KST_FOR_HARDIRQ && root->cause.id <= KST_FOR_RCU))
		return text_of("%s %s", root->cause.name, root->cause.object ?: "");
	return text_of("%s %llu", root->cause.name,
		       root->naming ? root->naming->tgid : finding->outlier->tgid);
}

/* NULL if there is no room for another. */
static struct report *report_for(const char *key, u64 from, u64 to)
{
	struct report *report;

	for (const GList *link = held.head; link; link = link->next) {
		report = link->data;
		if (!strcmp(report->key, key) && from <= report->to + PAUSE_NS &&
		    report->from <= to + PAUSE_NS)
			return report;
	}
	if (held.length == MAX_HELD)
		return NULL;
	report = g_new(struct report, 1);
	*report = (struct report){ g_strdup(key), from, to, .pids = g_hash_table_new(NULL, NULL),
				   .due_us = g_get_monotonic_time() + HOLD_US };
	g_queue_push_tail(&held, report);
	return report;
}

/* Whether this stall has been taken before, when it had not ended. */
static bool is_known(const struct outlier *alarm, u64 from)
{
	void *pid = GSIZE_TO_POINTER(alarm->thread.pid);
	bool known = g_hash_table_lookup(unfinished, pid) == GSIZE_TO_POINTER(from);

	if (known && !alarm->unfinished)
		g_hash_table_remove(unfinished, pid);
	else if (alarm->unfinished && g_hash_table_size(unfinished) < MAX_UNFINISHED)
		g_hash_table_insert(unfinished, pid, GSIZE_TO_POINTER(from));
	return known;
}

static void add_alarm(const struct recording *recording, GRefString *excerpt, guint nr, u64 from)
{
	const struct outlier *alarm = &g_array_index(recording->alarms, struct outlier, nr);
	struct finding finding = explain_alarm(recording, alarm);
	struct report *report;

	if (finding.weight == IGNORED)
		return;
	report = report_for(key_of(&finding), from, from + alarm->total_ns);
	if (!report) {
		nr_missed++;
		return;
	}
	report->from = MIN(report->from, from);
	report->to = MAX(report->to, from + alarm->total_ns);
	report->nr_stalls++;
	report->total_ns += alarm->total_ns;
	g_hash_table_add(report->pids, GSIZE_TO_POINTER(alarm->thread.pid));
	/* Where one root cause has stalled a chain of threads, the last of them is the victim. */
	if (report->excerpt &&
	    (chain_length(&finding) < report->chain_length ||
	     (chain_length(&finding) == report->chain_length && alarm->total_ns <= report->ns)))
		return;
	g_clear_pointer(&report->excerpt, g_ref_string_release);
	report->excerpt = g_ref_string_acquire(excerpt);
	report->alarm = nr;
	report->chain_length = chain_length(&finding);
	report->ns = alarm->total_ns;
}

void reports_gather(void)
{
	g_autofree char *text = module_read("excerpt");
	g_autoptr(GRefString) excerpt = g_ref_string_new(text);
	const struct recording *recording = parse_excerpt(text);
	u64 origin = status_get_u64(recording->status, "start_monotonic_ns");
	const struct outlier *longest = NULL;
	guint nr_ended = 0;

	nr_missed += status_get_u64(recording->status, "missed_stalls");
	for_each_row(const struct outlier, alarm, recording->alarms) {
		if (!is_known(alarm, origin + alarm->start_ns))
			add_alarm(recording, excerpt, alarm_nr, origin + alarm->start_ns);
		else if (!nr_ended++ || alarm->total_ns > longest->total_ns)
			longest = alarm;
	}
	if (!longest)
		return;
	/* Its report is to come first. */
	reports_print(true);
	note("the stall of %s has ended after %s%s", describe_party(longest->thread),
	     format_duration(longest->total_ns).text,
	     nr_ended > 1 ? text_of(", and so have %u more", nr_ended - 1) : "");
}

/* The excerpt, with a line in its status that says which alarm it is about. */
static char *recording_of(const struct report *report)
{
	const char *start = strstr(report->excerpt, "[status]\n") + strlen("[status]\n");
	GString *sections = g_string_new(text_of("[status]\n" MAIN_ALARM ": %u\n", report->alarm));

	return snapshot_frame(
		g_string_append_len(sections, start, g_strrstr(start, KST_SNAPSHOT_END) - start));
}

static void print_text(const struct report *report, const struct verdict *verdict, const char *file)
{
	const struct finding *finding = &verdict->finding;
	const struct node *root = finding->root;
	guint nr_threads = g_hash_table_size(report->pids);
	const char *remedy = verdict_remedy(verdict);

	printf("%.23s %s\n%s\n", time_of_day(verdict->recording, finding->outlier, "%F %T.%f"),
	       describe_party(is_span(finding->outlier) ? finding->path->thread :
							  finding->outlier->thread),
	       wrapped(INDENT, verdict_text(verdict)));
	if (root->stack && root->bucket > KST_PREEMPTED)
		puts(wrapped(INDENT, text_of("%s was in %s.", describe_party(root->thread),
					     stack_outline(root->stack->frames, false))));
	if (finding->path->missing_ns > finding->outlier->total_ns / 10)
		printf(INDENT "%s of its path is missing; a larger timeline_kb keeps more.\n",
		       format_share(finding->path->missing_ns, finding->outlier->total_ns).text);
	if (report->nr_stalls > 1)
		printf(INDENT "In all, %s %s of %u thread%s had that cause, and took %s.\n",
		       format_count(report->nr_stalls).text, options->span ? "spans" : "stalls",
		       nr_threads, plural(nr_threads), format_duration(report->total_ns).text);
	if (remedy)
		printf(INDENT "Next, %s.\n", remedy);
	if (file)
		printf(INDENT "The recording is %s\n", file);
	if (nr_missed > nr_missed_told)
		printf(INDENT "%s more were missed, since they came too fast.\n",
		       format_count(nr_missed - nr_missed_told).text);
}

static void print(const struct report *report)
{
	g_autofree char *text = recording_of(report);
	struct verdict verdict = find_verdict(parse_excerpt(text));
	const char *time = time_of_day(verdict.recording, verdict.finding.outlier, "%Y%m%dT%H%M%S");
	const char *file = options->directory ? shelf_add(text, time) : NULL;

	file = file ? cleaned(file) : NULL;
	if (!options->json)
		print_text(report, &verdict, file);
	else
		json_in_object(NULL) {
			event_print_json(verdict.recording, &verdict.finding);
			json_keys(KEY("stalls", report->nr_stalls),
				  KEY("threads", g_hash_table_size(report->pids)),
				  KEY("missed", nr_missed - nr_missed_told),
				  KEY("recording", file));
			finding_print_json(&verdict);
		}
	fflush(stdout);
	nr_missed_told = nr_missed;
	nr_stalls += report->nr_stalls;
	nr_reports++;
}

double reports_print(bool all)
{
	struct report *report;

	while ((report = g_queue_peek_head(&held)) && !reports_are_enough()) {
		gint64 left_us = report->due_us - g_get_monotonic_time();

		if (left_us > 0 && !all)
			return (double)left_us / G_USEC_PER_SEC;
		print(g_queue_pop_head(&held));
		g_ref_string_release(report->excerpt);
		g_hash_table_unref(report->pids);
		g_free(report->key);
		g_free(report);
	}
	return 0;
}

void reports_sum_up(void)
{
	note("%s report%s on %s %s%s; %s missed", format_count(nr_reports).text, plural(nr_reports),
	     format_count(nr_stalls).text, options->span ? "span" : "stall", plural(nr_stalls),
	     format_count(nr_missed).text);
}
