// SPDX-License-Identifier: GPL-2.0
/* The why view: one screen that starts with the verdict. What matters least gives way. */
#include "render/views.h"

#define SCREEN_LINES 40
#define BAR_WIDTH 10
#define DETAIL_INDENT "      "

#define MAX_RANK 30
#define MAX_STALLS 10u
#define MAX_REST 3u
#define MAX_STACKS 3u
#define MAX_NAMES 4
#define MAX_STEPS 4u
#define MAX_OUTLIERS 3u

/* Less than this part of the busy time gets no line; of a stall, it is a minor stack or thread. */
#define MINOR_ITEM 200
#define MINOR_STACK 20
#define MINOR_THREAD 200

/* Lines that go or stay together. Those of rank 0 always stay, and a title with any of its lines. */
struct entry {
	const char *title; /* with its newlines */
	const char *text;
	guint rank;
};

struct screen {
	GArray *entries;
	const char *title;
};

#define add_line(screen, rank, ...) \
	add_row((screen)->entries, struct entry, (screen)->title, text_of(__VA_ARGS__), rank)

/* Returns the number of lines up to @rank, and prints them if it @shows. */
static int lay_out(const GArray *entries, guint rank, bool shows)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const char *title = NULL;
	int count = 0;

	for_each_row(const struct entry, entry, entries) {
		if (entry->rank > rank)
			continue;
		say(text, "%s%s\n", entry->title != title ? entry->title : "", entry->text);
		title = entry->title;
	}
	for (const char *at = text->str; *at; at++)
		count += *at == '\n';
	fputs(shows ? text->str : "", stdout);
	return count;
}

static const char *fitted(const char *line)
{
	return text_shorten(line, SCREEN_WIDTH);
}

static const char *meaning_of(const struct item *item)
{
	struct cause cause = item->largest.cause;
	guint nr_objects = item->objects->len;

	if (!item->is_cause)
		return describe_bucket(item->largest.bucket);
	cause.object = nr_objects ? ((struct share *)item->objects->pdata[0])->name : NULL;
	return nr_objects > 1 ? text_of("%s (+%u)", describe_cause(cause), nr_objects - 1) :
				describe_cause(cause);
}

static u64 busy_ns(const struct summary *summary)
{
	return summary->ns[KST_STALLED] + summary->ns[KST_RUNNING];
}

static const char *describe_share(const struct share *share, u64 whole_ns)
{
	GString *text = arena_string(describe_party((struct party){ share->pid, share->name }));

	if (!share->pid)
		say(text, " (%s thread%s)", format_count(share->count).text, plural(share->count));
	if (share->ns < whole_ns)
		say(text, " %s", format_share(share->ns, whole_ns).text);
	return text->str;
}

/* Fills the line that begins with @start with the item's main threads. */
static const char *with_threads(const char *start, const struct item *item)
{
	const char *line = start;
	u64 others = 0;

	for_each_entry(const struct share, share, item->threads) {
		int room = SCREEN_WIDTH -
			   (share_nr + 1 < item->threads->len ? (int)strlen(", 1,000 more") : 0);
		const char *longer = NULL;

		if (!share_nr ||
		    (!others && share_nr < MAX_NAMES && share->ns >= item->ns / MINOR_THREAD))
			longer = text_of("%s%s%s", line, share_nr ? ", " : "",
					 describe_share(share, item->ns));
		if (longer && (!share_nr || text_width(longer) <= room))
			line = longer;
		else
			others += share->count;
	}
	return fitted(others ? text_of("%s, %s more", line, format_count(others).text) : line);
}

static const char *amount_of(const struct item *item)
{
	return text_of("  %-12s %7s  ",
		       item->is_cause ? item->largest.cause.name :
					kst_bucket_name(item->largest.bucket),
		       format_duration(item->ns).text);
}

static const char *rank_of(const struct item *item, u64 whole_ns)
{
	return text_of("%s%6s  %-*s  ", amount_of(item), format_share(item->ns, whole_ns).text,
		       BAR_WIDTH, format_bar(item->ns, whole_ns, BAR_WIDTH).text);
}

static void add_stall(struct screen *screen, const struct item *item, u64 whole_ns, guint nr)
{
	const char *text = text_of("%s%s", rank_of(item, whole_ns), meaning_of(item));
	const char *longer = text;

	if (item->nr_waits)
		longer = text_of("%s: %s %s%s, avg %s", text, format_count(item->nr_waits).text,
				 item->largest.bucket < KST_FIRST_REASON ? "time" : "wait",
				 plural(item->nr_waits),
				 format_duration(item->counted_ns / item->nr_waits).text);
	add_line(screen, 1 + 2 * nr, "%s\n%s",
		 text_width(longer) <= SCREEN_WIDTH ? longer : fitted(text),
		 with_threads(DETAIL_INDENT "   who  ", item));
	for_first_entries(const struct share, share, item->stacks, MAX_STACKS)
		if (!share_nr || share->ns >= item->ns / MINOR_STACK)
			add_line(screen, 2 + 3 * nr + 8 * share_nr, DETAIL_INDENT "%6s  %s",
				 format_share(share->ns, item->ns).text, share->name);
	for_first_entries(const struct share, share, item->callers, 1)
		add_line(screen, 3 + 4 * nr, DETAIL_INDENT "%6s  from %s",
			 format_share(share->ns, item->ns).text, user_stack_outline(share->name));
}

static void add_class(struct screen *screen, const struct summary *summary, enum kst_class class,
		      const char *title)
{
	u64 whole_ns =
		busy_ns(summary) +
		(class < KST_WAITING ? 0 : summary->ns[KST_WAITING] + summary->ns[KST_IDLING]);

	screen->title = text_of("%s%-13s %8s\n", class < KST_WAITING ? "\n" : "", title,
				format_duration(summary->ns[class]).text);
	for_each_row(const struct item, item, summary->items[class]) {
		if (item_nr >= (class == KST_STALLED ? MAX_STALLS : MAX_REST) ||
		    (item->ns < whole_ns / MINOR_ITEM && (item_nr || class >= KST_WAITING)))
			break;
		if (class == KST_STALLED)
			add_stall(screen, item, whole_ns, item_nr);
		else if (class == KST_RUNNING)
			add_line(screen, 2, "%s", with_threads(rank_of(item, whole_ns), item));
		else
			add_line(screen, 4 + 5 * item_nr, "%s",
				 with_threads(amount_of(item), item));
	}
}

static void add_verdict(struct screen *screen, const struct verdict *verdict, u64 nr_threads)
{
	const struct status *status = verdict->recording->status;
	const char *remedy = verdict_remedy(verdict);
	struct prediction fix = predict_fix(verdict);

	screen->title = "";
	add_line(screen, 0, "%s", wrapped("", verdict_text(verdict)));
	if (!fix.refusal)
		add_line(screen, 0, "Without that, the command would take about %s in place of %s.",
			 format_duration(fix.after_ns).text, format_duration(fix.before_ns).text);
	if (remedy)
		add_line(screen, 0, "Next, %s.", remedy);
	add_line(screen, 0, "\n%s",
		 fitted(text_of("%s thread%s over %s", format_count(nr_threads).text,
				plural(nr_threads), describe_window(status))));
	if (status_get(status, "pid_numbers"))
		add_line(screen, 0, "Pids are %s.", status_get(status, "pid_numbers"));
}

static void add_outliers(struct screen *screen, const struct verdict *verdict)
{
	screen->title =
		text_of("\nOUTLIERS%s\n", verdict->outliers->len > MAX_OUTLIERS ?
						  text_of(", of %u", verdict->outliers->len) :
						  "");
	for_each_row(const struct finding, finding, verdict->outliers) {
		const struct outlier *outlier = finding->outlier;
		const struct node *root = finding->root;

		if (finding_nr == MAX_OUTLIERS)
			break;
		/* The path has shown which child took long. */
		if (outlier->cause.id == KST_FOR_CHILD)
			continue;
		add_line(screen, (finding->weight == HARM ? 1 : 6) + 4 * finding_nr, "%s%s%s",
			 fitted(text_of("  %.12s %7s  %s: %s, usually %s",
					time_of_day(verdict->recording, outlier, "%T.%f"),
					format_duration(outlier->total_ns).text,
					describe_party(outlier->thread), describe_node(root->top),
					format_duration(outlier->usual_ns).text)),
			 root->via ? "\n" : "",
			 root->via ? fitted(text_of("%22s  %s", format_duration(finding->ns).text,
						    describe_step(root))) :
				     "");
	}
}

static void add_path(struct screen *screen, const struct path *path)
{
	u64 span_ns = path->to - path->from;

	screen->title = text_of("\n%-13s %8s  of %s\n", "PATH", format_duration(span_ns).text,
				describe_party(path->thread));
	for_first_entries(const struct sum, line, path_lines(path), MAX_STEPS)
		if (!line_nr || line->sum >= span_ns / 50)
			add_line(screen, 1 + 3 * line_nr, "%s", path_line(line, span_ns));
	if (path->missing_ns > span_ns / 50)
		add_line(screen, 0,
			 "%14s %7s  missing; raise the module's timeline_kb to keep more",
			 format_share(path->missing_ns, span_ns).text,
			 format_duration(path->missing_ns).text);
}

/* The verdict has told one of them, if it has a path. */
static void add_chains(struct screen *screen, const struct summary *summary,
		       const struct verdict *verdict)
{
	const struct node *root = verdict->finding.root;
	guint rank = verdict->path ? 8 : 3;

	screen->title = "\nCAUSES\n";
	for_each_row(const struct chain, chain, find_chains(summary)) {
		const struct hop *first = chain->hops;
		bool is_told = verdict->path && first->ns < verdict->whole_ns / 50;

		for (const struct node *node = root; node && node->longest; node = node->via)
			is_told |= node->thread.comm == first->lead.thread->comm &&
				   node->cause.id == first->lead.cause.id;
		if (is_told || is_ours(first->culprit.comm) ||
		    !g_strcmp0(first->culprit.comm, IDLE_NAME))
			continue;
		add_line(screen, rank, "%s", chain_in_words(chain));
		rank += 4;
	}
}

/* Whether the kernel's blind spot of that @name can be hiding a part of the answer. */
static bool may_mislead(const char *name, const struct verdict *verdict)
{
	const struct node *root = verdict->finding.root;

	if (text_matches(name, "nmi|hist|func|function|block_io|cgroup|wchan"))
		return false;
	if (text_matches(name, "spinlocks|faults|gup_faults|samples"))
		return root && root->bucket < KST_FIRST_REASON;
	if (!strcmp(name, "lock_names"))
		return root && root->stall && root->stall->cause.id == KST_FOR_KERNEL_LOCK;
	return !text_matches(name, "quota|io_limit") || (root && root->cause.id == KST_FOR_OTHER);
}

static void add_notes(struct screen *screen, const struct verdict *verdict)
{
	const struct recording *recording = verdict->recording;
	const struct node *root = verdict->finding.root;
	const char *blamed = strstr(text_of("%s ", verdict_text(verdict)), UNNAMED_CODE);

	screen->title = "\n";
	if (!recording->has_waits && !verdict->healthy)
		add_line(screen, 0, "No stacks: offcpu was not collected.");
	if (!recording->has_causes)
		add_line(
			screen, 0,
			"No causes were collected, so a mutex, a full pipe or a limit can pass for something else.");
	else if (!recording->has_timeline && root && root->via)
		add_line(screen, 0, "No timeline was collected, so the chain stops after one hop.");
	for (const struct status *entry = recording->status; entry->key; entry++)
		if (blind_spot_name(entry) && may_mislead(blind_spot_name(entry), verdict))
			add_line(screen, 0, "%s",
				 wrapped("", text_of("Not shown (%s): %s", blind_spot_name(entry),
						     entry->value)));
	for_each_entry(const struct unnamed, unnamed, blamed ? find_unnamed(recording) : NULL) {
		if (g_str_has_prefix(blamed, text_of(UNNAMED_CODE "%s. ",
						     user_file_label(unnamed->file)))) {
			add_line(screen, 0, "%s",
				 wrapped("", describe_unnamed(recording, unnamed)));
			break;
		}
	}
	for (const struct status *entry = recording->status; entry->key; entry++)
		if (describe_loss(entry, recording->status))
			add_line(screen, 0, "%s",
				 wrapped("", text_of("Lost: %s.",
						     describe_loss(entry, recording->status))));
}

/* Whether the threads have had enough of a CPU for their samples to say something. */
static bool has_run(const struct recording *recording)
{
	u64 ns = 0;

	for_each_row(const struct thread, thread, recording->threads)
		ns += thread_cpu_ns(thread);
	return ns >= MAX(window_ns(recording) / 50, 10 * NSEC_PER_MSEC);
}

void why_print(const struct recording *recording, const struct view_options *options)
{
	struct screen screen = { arena_array(sizeof(struct entry)), NULL };
	struct screen notes = { arena_array(sizeof(struct entry)), NULL };
	struct summary summary = summarise(recording, true);
	struct verdict verdict = find_verdict(recording);
	bool shows_cpu = *recording->events && has_run(recording);
	int room = SCREEN_LINES - (shows_cpu ? WHY_CPU_LINES : 0);
	guint rank = MAX_RANK;

	add_verdict(&screen, &verdict, summary.nr_threads);
	add_outliers(&screen, &verdict);
	/* The path of a server that has nothing to do is that of its clients. */
	if (verdict.path && (verdict.command || verdict.finding.root))
		add_path(&screen, verdict.path);
	add_class(&screen, &summary, KST_STALLED, "STALLED");
	add_chains(&screen, &summary, &verdict);
	add_class(&screen, &summary, KST_RUNNING, "RUNNING");
	add_class(&screen, &summary, KST_WAITING, "WAITING");
	add_class(&screen, &summary, KST_IDLING, "IDLE");
	add_notes(&notes, &verdict);

	room -= lay_out(notes.entries, 0, false);
	while (rank && lay_out(screen.entries, rank, false) > room)
		rank--;
	lay_out(screen.entries, rank, true);
	if (shows_cpu)
		why_print_cpu(recording);
	lay_out(notes.entries, 0, true);
}
