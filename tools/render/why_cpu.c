// SPDX-License-Identifier: GPL-2.0
/* What the threads did with their CPU time, and in which functions. */
#include "render/views.h"

#define HOTTEST 3
#define HOTTEST_IN_JSON 20
#define EVENT_WIDTH 24
#define NAME_WIDTH 50
/* Less than this part of the CPU time is not worth a word. */
#define MINOR 1000

enum use {
	OWN_WORK,
	RECLAIM,
	KSWAPD,
	FAULTS,
	SPINNING,
	INTERRUPTS,
	NR_USES,
};

static const char *const use_names[NR_USES] = { "own_work", "reclaim",	"kswapd",
						"faults",   "spinning", "interrupts" };

static enum use use_of(const struct thread *thread, enum kst_bucket bucket)
{
	if (bucket == KST_CPU_SPIN)
		return SPINNING;
	if (g_str_has_prefix(thread->comm, "kswapd") || g_str_has_prefix(thread->comm, "kcompactd"))
		return KSWAPD;
	return bucket == KST_CPU ? OWN_WORK : bucket == KST_CPU_FAULT ? FAULTS : RECLAIM;
}

/* Returns the total. All is exact but interrupts, which leave the rest by their share of its samples. */
static u64 split_cpu_time(const struct recording *recording, u64 ns[NR_USES])
{
	u64 sampled[NR_USES] = {}, interrupted[NR_USES] = {}, total_ns = 0;
	const char *clock = samples_clock(recording);

	for_each_row(const struct thread, thread, recording->threads)
		for (int bucket = 0; bucket < KST_FIRST_REASON; bucket++)
			ns[use_of(thread, bucket)] += thread->bucket_ns[bucket];
	for_each_row(const struct sample, sample, recording->samples) {
		if (sample->event != clock || !sample->thread)
			continue;
		sampled[use_of(sample->thread, sample->bucket)] += sample->weight;
		if (sample_in_interrupt(sample))
			interrupted[use_of(sample->thread, sample->bucket)] += sample->weight;
	}
	for (int use = 0; use < INTERRUPTS; use++) {
		u64 part =
			MIN(saturated(ns[use] * fraction(interrupted[use], sampled[use])), ns[use]);

		total_ns += ns[use];
		ns[use] -= part;
		ns[INTERRUPTS] += part;
	}
	return total_ns;
}

/* One of time if there is such, or else the first. NULL without samples. */
static const char *main_event(const struct recording *recording)
{
	return samples_clock(recording) ?: *recording->events;
}

static const char *short_name(const struct function *function)
{
	return text_shorten(function_abridge(function->name), NAME_WIDTH);
}

static void print_hottest(const struct functions *functions, const char *event)
{
	int room = SCREEN_WIDTH - text_width(text_of("  %s  100.0%%    ", event)), widest = 0;
	struct table *table = table_new("lrll");

	for_first_entries(const struct function, function, functions->ranked, HOTTEST)
		widest = MAX(widest, text_width(short_name(function)));
	for_first_entries(const struct function, function, functions->ranked, HOTTEST)
		if (function->self > functions->total / MINOR)
			table_add(table, "%s\t%s\t%s\t%s", function_nr ? "" : event,
				  format_share(function->self, functions->total).text,
				  short_name(function),
				  text_shorten(describe_threads(function), MAX(room - widest, 8)));
	table_print(table, 2);
}

void why_print_cpu(const struct recording *recording)
{
	const char *event = main_event(recording);
	struct functions functions = functions_of_samples(recording, event, ONLY_LEAVES);
	u64 ns[NR_USES] = {}, total_ns = split_cpu_time(recording, ns);
	GString *overhead = arena_string("");

	if (!event)
		return;
	printf("\n%-13s %8s  own work %s, overhead %s\n", "ON CPU", format_duration(total_ns).text,
	       format_share(ns[OWN_WORK], total_ns).text,
	       format_share(total_ns - ns[OWN_WORK], total_ns).text);
	for (int use = OWN_WORK + 1; use < NR_USES; use++)
		if (ns[use] > total_ns / MINOR)
			say(overhead, "%s%s %s", overhead->len ? ", " : "", use_names[use],
			    format_share(ns[use], total_ns).text);
	if (overhead->len)
		printf("  overhead: %s\n", overhead->str);

	print_hottest(&functions, text_shorten(event, EVENT_WIDTH));
	if (functions.held_back >= functions.total / 10)
		print_held_back(&functions);
}

void why_print_cpu_json(const struct recording *recording)
{
	const char *event = main_event(recording);
	struct functions functions = functions_of_samples(recording, event, WITH_TOTALS);
	u64 ns[NR_USES] = {}, total_ns = split_cpu_time(recording, ns);

	json_keys(KEY("total_ns", total_ns), KEY("event", event),
		  KEY_IF(event, "held_back_share", fraction(functions.held_back, functions.total)));
	for (int use = 0; use < NR_USES; use++)
		json_keys(KEY(text_of("%s_ns", use_names[use]), ns[use]));
	if (event)
		functions_list_json(&functions, functions.total, HOTTEST_IN_JSON, false, NULL);
}
