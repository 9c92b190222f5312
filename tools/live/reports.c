// SPDX-License-Identifier: GPL-2.0
#include <kstall/snapshot.h>

#include "live/live.h"

/* The other victims of a cause have this long to come in. */
#define HOLD_US 400000
/* Stalls of one cause that follow each other as closely as this are one spell of it. */
#define PAUSE_NS (20 * NSEC_PER_MSEC)
#define MAX_HELD 16
#define MAX_ONGOING 100000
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

/* A stall that has been taken before its end. */
struct ongoing {
	u64 from;
	char *root; /* its key and its root's pid */
	u64 nr_joined; /* later stalls with that root, once it has been reported */
};

static const struct options *options;
static GQueue held;
/* By the stalled thread's pid, and the first of each root by that. */
static GHashTable *ongoing, *ongoing_roots;
static u64 nr_reports, nr_stalls, nr_missed, nr_missed_told;

static void free_ongoing(void *data)
{
	struct ongoing *stall = data;

	if (g_hash_table_lookup(ongoing_roots, stall->root) == stall)
		g_hash_table_remove(ongoing_roots, stall->root);
	g_free(stall->root);
	g_free(stall);
}

void reports_start(const struct options *given)
{
	options = given;
	ongoing = g_hash_table_new_full(NULL, NULL, NULL, free_ongoing);
	ongoing_roots = g_hash_table_new(g_str_hash, g_str_equal);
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
	bool is_shared;

	if (root->closes_cycle) {
		for_each_entry(const struct node, member, deadlock_members(root))
			first = MIN(first, member->thread.pid);
		return text_of("deadlock %llu", first);
	}
	if (root->cause.id == KST_FOR_QUEUE)
		return text_of("queue %s",
			       root->rival && root->self_ns > finding->ns / 2 ? root->rival : "");
	if (root->cause.id == KST_FOR_OTHER && class_of(root) == KST_STALLED)
		return strstr(kst_bucket_name(root->bucket), "reclaim") ?:
			       kst_bucket_name(root->bucket);
	is_shared = root->cause.object ?
			    !kst_cause_has_address(root->cause.id) :
			    root->cause.id >= KST_FOR_HARDIRQ && root->cause.id <= KST_FOR_RCU;
	return text_of("%s %s %llu", root->cause.name, root->cause.object ?: "",
		       is_shared    ? 0 :
		       root->naming ? root->naming->tgid :
				      finding->outlier->tgid);
}

/* One that a stall with that @key, from @from to @to, belongs to, or NULL. */
static struct report *find_report(const char *key, u64 from, u64 to)
{
	for (const GList *link = held.head; link; link = link->next) {
		struct report *report = link->data;

		if (!strcmp(report->key, key) && from <= report->to + PAUSE_NS &&
		    report->from <= to + PAUSE_NS)
			return report;
	}
	return NULL;
}

static struct report *new_report(const char *key, u64 from)
{
	struct report *report = g_new(struct report, 1);

	*report = (struct report){ g_strdup(key), from, from, .pids = g_hash_table_new(NULL, NULL),
				   .due_us = g_get_monotonic_time() + HOLD_US };
	g_queue_push_tail(&held, report);
	return report;
}

static void add_ongoing(u64 pid, u64 from, const char *root)
{
	struct ongoing *stall = g_new(struct ongoing, 1);

	*stall = (struct ongoing){ from, g_strdup(root) };
	g_hash_table_insert(ongoing, GSIZE_TO_POINTER(pid), stall);
	if (!g_hash_table_contains(ongoing_roots, root))
		g_hash_table_insert(ongoing_roots, stall->root, stall);
}

static void add_alarm(const struct recording *recording, GRefString *excerpt, guint nr, u64 from)
{
	const struct outlier *alarm = &g_array_index(recording->alarms, struct outlier, nr);
	struct finding finding = explain_alarm(recording, alarm);
	const char *key = key_of(&finding);
	const char *root = finding.root->closes_cycle ?
				   key :
				   text_of("%s %llu", key, finding.root->thread.pid);
	struct report *report = find_report(key, from, from + alarm->total_ns);
	struct ongoing *earlier = g_hash_table_lookup(ongoing_roots, root);

	if (finding.weight == IGNORED)
		return;
	if (!report && !earlier && held.length == MAX_HELD) {
		/* One that goes on has another chance when it ends. */
		nr_missed++;
		return;
	}
	if (alarm->unfinished && g_hash_table_size(ongoing) < MAX_ONGOING &&
	    !g_hash_table_contains(ongoing, GSIZE_TO_POINTER(alarm->thread.pid)))
		add_ongoing(alarm->thread.pid, from, root);
	if (!report && earlier) {
		earlier->nr_joined++;
		nr_stalls++;
		return;
	}
	report = report ?: new_report(key, from);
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

/* The report on that stall is to come before the note. */
static void tell_end(const struct outlier *alarm, const struct ongoing *stall)
{
	for (const GList *link = held.tail; link; link = link->prev)
		if (g_hash_table_contains(((struct report *)link->data)->pids,
					  GSIZE_TO_POINTER(alarm->thread.pid)))
			for (const GList *each = link; each; each = each->prev)
				((struct report *)each->data)->due_us = 0;
	reports_print(false);
	note("the stall of %s has ended after %s%s", describe_party(alarm->thread),
	     format_duration(alarm->total_ns).text,
	     stall->nr_joined ?
		     text_of("; its cause held up %llu more meanwhile", stall->nr_joined) :
		     "");
}

/* The ongoing stall that @alarm is about, or NULL. */
static struct ongoing *ongoing_of(const struct outlier *alarm, u64 origin)
{
	struct ongoing *stall = g_hash_table_lookup(ongoing, GSIZE_TO_POINTER(alarm->thread.pid));

	return stall && stall->from == origin + alarm->start_ns ? stall : NULL;
}

void reports_gather(void)
{
	g_autofree char *text = module_read("excerpt");
	g_autoptr(GRefString) excerpt = g_ref_string_new(text);
	const struct recording *recording = parse_excerpt(text);
	u64 origin = status_get_u64(recording->status, "start_monotonic_ns");
	u64 missed = status_get_u64(recording->status, "missed_stalls");

	for_each_row(const struct outlier, alarm, recording->alarms)
		if (!ongoing_of(alarm, origin))
			add_alarm(recording, excerpt, alarm_nr, origin + alarm->start_ns);
	for_each_row(const struct outlier, alarm, recording->alarms) {
		const struct ongoing *stall = alarm->unfinished ? NULL : ongoing_of(alarm, origin);

		if (stall && g_hash_table_lookup(ongoing_roots, stall->root) == stall)
			tell_end(alarm, stall);
		if (stall)
			g_hash_table_remove(ongoing, GSIZE_TO_POINTER(alarm->thread.pid));
	}
	/* The end of any of them may be among those. */
	if (missed)
		g_hash_table_remove_all(ongoing);
	nr_missed += missed;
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
