// SPDX-License-Identifier: GPL-2.0
/* The why view: one screen that says where the time went. */
#include <stdio.h>
#include <string.h>

#include "analysis/gaps.h"
#include "analysis/outline.h"
#include "analysis/unnamed.h"
#include "analysis/summary.h"
#include "render/chains.h"
#include "render/cpu.h"
#include "util/units.h"
#include "render/views.h"
#include "util/text.h"

#define BAR_WIDTH 10
#define DETAIL_INDENT "      "

/* The lines that the stalls and their causes may take, which keeps the whole to about 40. */
#define STALL_LINES 27
#define CAVEAT_LINES 2
#define MAX_STACKS 3
#define MAX_NAMES 4

/* Less than this part of the busy time is a minor stall; of a stall, a minor stack or thread. */
#define MINOR_STALL 1000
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
	[KST_FUTEX] = "in short futex waits",
	[KST_IO] = "blocked on I/O",
	[KST_BLOCKED] = "blocked uninterruptibly",
	[KST_SLEEP] = "asleep",
};

static u64 busy_ns(const struct summary *summary)
{
	return summary->ns[ACTIVITY_STALLED] + summary->ns[ACTIVITY_RUNNING];
}

char *describe_window(const struct status *status)
{
	u64 window_ns = status_get_u64(status, "window_us") * NSEC_PER_USEC;
	GString *text = g_string_new(format_duration(window_ns).text);
	const char *kernel = status_get(status, "kernel");
	u64 cpus = status_get_u64(status, "cpus");

	if (!g_strcmp0(status_get(status, "window"), "open"))
		g_string_append(text, " so far");
	if (cpus)
		g_string_append_printf(text, " on %llu CPU%s", cpus, plural(cpus));
	if (kernel)
		g_string_append_printf(text, ", Linux %s %s", kernel,
				       status_get(status, "arch") ?: "");
	return g_strchomp(g_string_free(text, false));
}

static void print_heading(const struct summary *summary)
{
	char *window = describe_window(summary->recording->status);
	const GPtrArray *stalls = summary->items[ACTIVITY_STALLED];
	const char *numbers = status_get(summary->recording->status, "pid_numbers");
	const struct item *worst;

	printf("%s thread%s over %s\n", format_count(summary->nr_threads).text,
	       plural(summary->nr_threads), window);
	g_free(window);
	if (numbers)
		printf("Pids are %s.\n", numbers);

	if (!summary->nr_threads) {
		puts("No thread matched the target while the window was open.");
		return;
	}
	if (!stalls->len) {
		puts("No thread stalled.");
		return;
	}
	worst = stalls->pdata[0];
	printf("Stalls took %s of the time that they were not idle. The largest: %s.\n",
	       format_share(summary->ns[ACTIVITY_STALLED], busy_ns(summary)).text,
	       meanings[worst->bucket]);
}

static void append_thread(GString *line, const struct share *share, u64 whole_ns)
{
	char *name = text_shorten(g_strdup(share->name), 32);

	g_string_append(line, name);
	g_free(name);
	if (share->pid)
		g_string_append_printf(line, " (pid %llu)", share->pid);
	else
		g_string_append_printf(line, " (%s thread%s)", format_count(share->count).text,
				       plural(share->count));
	if (share->ns < whole_ns)
		g_string_append_printf(line, " %s", format_share(share->ns, whole_ns).text);
}

/* Ends a line with the item's main threads, in @width columns. */
static void print_threads(const struct item *item, int width)
{
	GString *line = g_string_new(NULL);
	u64 others = 0;
	guint i;

	for (i = 0; i < item->threads->len && i < MAX_NAMES; i++) {
		const struct share *share = item->threads->pdata[i];
		int room = width - (i + 1 < item->threads->len ? (int)strlen(", 1,000 more") : 0);
		size_t before = line->len;

		g_string_append(line, i ? ", " : "");
		append_thread(line, share, item->ns);
		if (i && (share->ns < item->ns / MINOR_THREAD || text_width(line->str) > room)) {
			g_string_truncate(line, before);
			break;
		}
	}
	for (; i < item->threads->len; i++)
		others += ((const struct share *)item->threads->pdata[i])->count;
	if (others)
		g_string_append_printf(line, ", %s more", format_count(others).text);
	puts(line->str);
	g_string_free(line, true);
}

static int print_amount(const struct item *item)
{
	return printf("  %-11s %8s  ", kst_bucket_name(item->bucket),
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
	print_rank(item, whole_ns);
	fputs(meanings[item->bucket], stdout);
	if (item->nr_waits)
		printf(": %s wait%s, avg %s", format_count(item->nr_waits).text,
		       plural(item->nr_waits),
		       format_duration(item->counted_ns / item->nr_waits).text);

	putchar('\n');
	print_threads(item, SCREEN_WIDTH - printf(DETAIL_INDENT "   who  "));
	for (guint i = 0; i < nr_stacks; i++) {
		const struct share *stack = item->stacks->pdata[i];

		printf(DETAIL_INDENT "%6s  %s\n", format_share(stack->ns, item->ns).text,
		       stack->name);
	}
	if (item->callers->len) {
		const struct share *caller = item->callers->pdata[0];
		g_autofree char *outline = user_stack_outline(caller->name);

		printf(DETAIL_INDENT "%6s  from %s\n", format_share(caller->ns, item->ns).text,
		       outline);
	}
}

/* Each stall gets its first stack; second and third ones go to the largest, while lines last. */
static void allot_stacks(const GPtrArray *stalls, guint nr_major, int lines, guint *nr_stacks)
{
	for (guint round = 0; round < MAX_STACKS; round++) {
		for (guint i = 0; i < nr_major; i++) {
			const struct item *item = stalls->pdata[i];
			const struct share *stack;

			if (round >= item->stacks->len)
				continue;
			stack = item->stacks->pdata[round];
			if (round && (lines <= 0 || stack->ns < item->ns / MINOR_STACK))
				continue;
			nr_stacks[i]++;
			lines--;
		}
	}
}

static void print_stalls(const struct summary *summary)
{
	GPtrArray *causes = g_ptr_array_new_with_free_func(g_free);
	const GPtrArray *stalls = summary->items[ACTIVITY_STALLED];
	guint nr_stacks[KST_NR_BUCKETS] = {};
	u64 whole_ns = busy_ns(summary);
	int extra = summary->recording->user->stacks->len ? 2 : 1;
	guint nr_major = 0;
	int spare_lines;

	chains_in_words(causes, summary);
	spare_lines = STALL_LINES - (int)(stalls->len + causes->len) -
		      (summary->recording->has_samples ? WHY_CPU_LINES : 0);
	if (summary->recording->user->stacks->len)
		spare_lines -= CAVEAT_LINES;
	for (guint i = 0; i < stalls->len; i++)
		nr_major += ((const struct item *)stalls->pdata[i])->ns >= whole_ns / MINOR_STALL;
	/* Beyond the line that every stall has, a major one needs its threads, its caller and a stack. */
	nr_major = MIN(nr_major, (guint)MAX(spare_lines, 0) / (extra + 1));
	allot_stacks(stalls, nr_major, spare_lines - (int)nr_major * extra, nr_stacks);

	for (guint i = 0; i < stalls->len; i++) {
		const struct item *item = stalls->pdata[i];

		if (i < nr_major)
			print_stall(item, whole_ns, nr_stacks[i]);
		else
			print_threads(item, SCREEN_WIDTH - print_rank(item, whole_ns));
	}
	for (guint i = 0; i < causes->len; i++)
		printf("%s%s\n", i ? "" : "\nCAUSES\n", (const char *)causes->pdata[i]);
	g_ptr_array_unref(causes);
}

static void print_running(const struct summary *summary)
{
	const struct item *item = summary->items[ACTIVITY_RUNNING]->pdata[0];

	print_threads(item, SCREEN_WIDTH - print_rank(item, busy_ns(summary)));
}

static void print_idle(const struct summary *summary)
{
	const GPtrArray *items = summary->items[ACTIVITY_IDLE];

	for (guint i = 0; i < items->len; i++) {
		const struct item *item = items->pdata[i];
		int used = print_amount(item);

		if (item->bucket == KST_FUTEX && item->nr_waits)
			used += printf("long waits, maybe for a lock: ");
		print_threads(item, SCREEN_WIDTH - used);
	}
}

static void print_gaps(const struct recording *recording)
{
	const struct status *status = recording->status;
	GArray *losses = find_losses(status);
	g_autoptr(GPtrArray) caveats = user_stack_caveats(recording);
	const struct loss *loss;

	putchar('\n');
	if (!recording->has_waits)
		puts("No stacks, and all futex time counts as idle: offcpu was not collected.");
	for (size_t i = 0; i < status->nr_entries; i++) {
		const struct status_entry *entry = &status->entries[i];
		const char *name = blind_spot_name(entry);

		if (name)
			printf("Not shown (%s): %s\n", name, entry->value);
	}
	for (guint i = 0; i < MIN(caveats->len, CAVEAT_LINES); i++)
		puts(caveats->pdata[i]);

	for_each_row(loss, losses) {
		char *text = loss_describe(loss, status);

		printf("Lost: %s.\n", text);
		g_free(text);
	}
	if (!losses->len)
		puts("Nothing was lost.");
	g_array_unref(losses);
}

void why_print(const struct recording *recording)
{
	static const struct {
		const char *title;
		void (*print)(const struct summary *summary);
	} parts[NR_ACTIVITIES] = {
		[ACTIVITY_STALLED] = { "STALLED", print_stalls },
		[ACTIVITY_RUNNING] = { "RUNNING", print_running },
		[ACTIVITY_IDLE] = { "IDLE", print_idle },
	};
	struct summary *summary = summary_new(recording);

	print_heading(summary);
	for (int activity = 0; activity < NR_ACTIVITIES; activity++) {
		if (!summary->ns[activity])
			continue;
		printf("\n%-13s %8s\n", parts[activity].title,
		       format_duration(summary->ns[activity]).text);
		parts[activity].print(summary);
	}
	why_print_cpu(recording);
	print_gaps(recording);
	summary_free(summary);
}
