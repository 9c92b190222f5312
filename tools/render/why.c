// SPDX-License-Identifier: GPL-2.0
/* The why view: one screen that says where the time went. */
#include "render/views.h"

#define BAR_WIDTH 10
#define DETAIL_INDENT "      "

/* The lines that the stalls, their causes and the rest may take, which keeps the whole to about 40. */
#define STALL_LINES 31
#define CAVEAT_LINES 2
#define MAX_STALLS 10u
/* The lines for the waiting time, and as many for the idle time. */
#define REST_LINES 3u
#define MAX_STACKS 3
#define MAX_NAMES 4

/* Less than this part of the busy time gets no line; of a stall, it is a minor stack or thread. */
#define MINOR_ITEM 200
#define MINOR_STACK 20
#define MINOR_THREAD 200

static const char *const meanings[KST_NR_BUCKETS] = {
	[KST_CPU] = "running",
	[KST_CPU_FAULT] = "running in page faults",
	[KST_CPU_RECLAIM] = "running to reclaim memory",
	[KST_CPU_SPIN] = "spinning for a kernel lock",
	[KST_RUNQ] = "woken, waiting for a CPU",
	[KST_PREEMPTED] = "runnable, but preempted",
	[KST_LOCK] = "blocked on a kernel lock",
	[KST_RECLAIM] = "blocked in memory reclaim",
	[KST_FAULT] = "blocked in a page fault",
	[KST_FUTEX] = "waiting for a futex",
	[KST_IO] = "blocked on I/O",
	[KST_BLOCKED] = "blocked uninterruptibly",
	[KST_SLEEP] = "asleep",
};

static const char *meaning_of(const struct item *item)
{
	struct cause cause = item->largest.cause;
	guint nr_objects = item->objects->len;

	if (!item->is_cause)
		return meanings[item->largest.bucket];
	cause.object = nr_objects ? ((struct share *)item->objects->pdata[0])->name : NULL;
	return nr_objects > 1 ? text_of("%s (+%u)", describe_cause(cause), nr_objects - 1) :
				describe_cause(cause);
}

static u64 busy_ns(const struct summary *summary)
{
	return summary->ns[KST_STALLED] + summary->ns[KST_RUNNING];
}

static void print_heading(const struct summary *summary)
{
	const GArray *stalls = summary->items[KST_STALLED];
	const char *numbers = status_get(summary->recording->status, "pid_numbers");

	printf("%s thread%s over %s\n", format_count(summary->nr_threads).text,
	       plural(summary->nr_threads), describe_window(summary->recording->status));
	if (numbers)
		printf("Pids are %s.\n", numbers);
	if (!summary->nr_threads)
		puts("No thread matched the target while the window was open.");
	else if (!stalls->len)
		puts("No thread stalled.");
	else
		printf("Stalls took %s of the time that they were not idle. The largest: %s.\n",
		       format_share(summary->ns[KST_STALLED], busy_ns(summary)).text,
		       meaning_of((const struct item *)stalls->data));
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

/* Ends a line with the item's main threads, in @width columns. */
static void print_threads(const struct item *item, int width)
{
	const char *line = "";
	u64 others = 0;

	for_each_entry(const struct share, share, item->threads) {
		int room = width -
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
	printf("%s%s\n", line, others ? text_of(", %s more", format_count(others).text) : "");
}

static int print_amount(const struct item *item)
{
	return printf("  %-12s %7s  ",
		      item->is_cause ? item->largest.cause.name :
				       kst_bucket_name(item->largest.bucket),
		      format_duration(item->ns).text);
}

static int print_rank(const struct item *item, u64 whole_ns)
{
	int width = print_amount(item);

	return width + printf("%6s  %-*s  ", format_share(item->ns, whole_ns).text, BAR_WIDTH,
			      format_bar(item->ns, whole_ns, BAR_WIDTH).text);
}

static void print_stall(const struct item *item, u64 whole_ns, guint nr_stacks)
{
	int room = SCREEN_WIDTH - print_rank(item, whole_ns);
	const char *text = meaning_of(item), *longer = text;

	if (item->nr_waits)
		longer = text_of("%s: %s %s%s, avg %s", text, format_count(item->nr_waits).text,
				 item->largest.bucket < KST_FIRST_REASON ? "time" : "wait",
				 plural(item->nr_waits),
				 format_duration(item->counted_ns / item->nr_waits).text);
	puts(text_width(longer) <= room ? longer : text_shorten(text, room));
	print_threads(item, SCREEN_WIDTH - printf(DETAIL_INDENT "   who  "));
	for_first_entries(const struct share, share, item->stacks, nr_stacks)
		printf(DETAIL_INDENT "%6s  %s\n", format_share(share->ns, item->ns).text,
		       share->name);
	for_first_entries(const struct share, share, item->callers, 1)
		printf(DETAIL_INDENT "%6s  from %s\n", format_share(share->ns, item->ns).text,
		       user_stack_outline(share->name));
}

/* Each stall gets its first stack; second and third ones go to the largest, while lines last. */
static void allot_stacks(const GArray *stalls, guint nr_major, int lines, guint *nr_stacks)
{
	for (guint round = 0; round < MAX_STACKS; round++) {
		for_each_row(const struct item, item, stalls) {
			const struct share *stack;

			if (item_nr >= nr_major || round >= item->stacks->len)
				continue;
			stack = item->stacks->pdata[round];
			if (round && (lines <= 0 || stack->ns < item->ns / MINOR_STACK))
				continue;
			nr_stacks[item_nr]++;
			lines--;
		}
	}
}

/* How many items get a line. The largest stall always does. */
static guint lines_for(const struct summary *summary, enum kst_class class)
{
	u64 whole_ns =
		busy_ns(summary) +
		(class == KST_STALLED ? 0 : summary->ns[KST_WAITING] + summary->ns[KST_IDLING]);
	guint count = 0;

	for_each_row(const struct item, item, summary->items[class])
		count += item->ns >= whole_ns / MINOR_ITEM || (class == KST_STALLED && !item_nr);
	return MIN(count, class == KST_STALLED ? MAX_STALLS : REST_LINES);
}

/* With its title and the gap before that. */
static int height_of(const struct summary *summary, enum kst_class class)
{
	int nr_lines = (int)lines_for(summary, class);

	return nr_lines ? nr_lines + 2 : 0;
}

static void print_stalls(const struct summary *summary, const GPtrArray *causes)
{
	const GArray *stalls = summary->items[KST_STALLED];
	bool has_callers = summary->recording->user_stacks->len;
	guint nr_lines = lines_for(summary, KST_STALLED), nr_stacks[MAX_STALLS] = {}, nr_major;
	int spare_lines = STALL_LINES - (int)(nr_lines + causes->len) -
			  height_of(summary, KST_WAITING) - height_of(summary, KST_IDLING) -
			  !summary->recording->has_causes - has_callers * CAVEAT_LINES -
			  (*summary->recording->events ? WHY_CPU_LINES : 0);
	u64 whole_ns = busy_ns(summary);

	/* Beyond the line that every stall has, a major one needs its threads, its caller and a stack. */
	nr_major = MIN(nr_lines, (guint)MAX(spare_lines, 0) / (2 + has_callers));
	allot_stacks(stalls, nr_major, spare_lines - (int)nr_major * (1 + has_callers), nr_stacks);

	for_each_row(const struct item, item, stalls) {
		if (item_nr < nr_major)
			print_stall(item, whole_ns, nr_stacks[item_nr]);
		else if (item_nr < nr_lines)
			print_threads(item, SCREEN_WIDTH - print_rank(item, whole_ns));
	}
}

static void print_gaps(const struct recording *recording)
{
	const struct status *status = recording->status, *entry;
	bool lost = false;

	putchar('\n');
	if (!recording->has_waits)
		puts("No stacks: offcpu was not collected.");
	if (!recording->has_causes)
		puts("No causes were collected, so a mutex, a full pipe or a limit can pass for something else.");
	for (entry = status; entry->key; entry++)
		if (blind_spot_name(entry))
			printf("Not shown (%s): %s\n", blind_spot_name(entry), entry->value);
	for_first_entries(const char, caveat, user_stack_caveats(recording), CAVEAT_LINES)
		puts(caveat);
	for (entry = status; entry->key; entry++)
		if (describe_loss(entry, status))
			lost = printf("Lost: %s.\n", describe_loss(entry, status));
	if (!lost)
		puts("Nothing was lost.");
}

static bool print_title(const struct summary *summary, enum kst_class class, const char *title)
{
	if (summary->ns[class])
		printf("\n%-13s %8s\n", title, format_duration(summary->ns[class]).text);
	return summary->ns[class];
}

static void print_rest(const struct summary *summary, enum kst_class class, const char *title)
{
	guint nr_lines = lines_for(summary, class);

	if (nr_lines)
		print_title(summary, class, title);
	for_each_row(const struct item, item, summary->items[class])
		if (item_nr < nr_lines)
			print_threads(item, SCREEN_WIDTH - print_amount(item));
}

void why_print(const struct recording *recording, const struct view_options *options)
{
	struct summary summary = summarise(recording, true);
	const GPtrArray *causes = chains_in_words(&summary);

	print_heading(&summary);
	if (print_title(&summary, KST_STALLED, "STALLED"))
		print_stalls(&summary, causes);
	for_each_entry(const GString, line, causes)
		printf("%s%s\n", line_nr ? "" : "\nCAUSES\n", line->str);
	print_title(&summary, KST_RUNNING, "RUNNING");
	for_each_row(const struct item, item, summary.items[KST_RUNNING])
		print_threads(item, SCREEN_WIDTH - print_rank(item, busy_ns(&summary)));
	print_rest(&summary, KST_WAITING, "WAITING");
	print_rest(&summary, KST_IDLING, "IDLE");
	why_print_cpu(recording);
	print_gaps(recording);
}
