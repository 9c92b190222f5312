// SPDX-License-Identifier: GPL-2.0
/* The functions view: where the samples fell. */
#include "render/views.h"

/* The text leaves out a function below both of these shares. */
#define MIN_SELF 0.001
#define MIN_TOTAL 0.01

#define MAX_THREADS 2
#define MAX_CALLERS 4
#define MAX_MASKERS 10

void print_held_back(const struct functions *functions)
{
	if (functions->held_back)
		printf("Warning: %s of the profile ran with interrupts masked, under [irqs-off]; see 'kstall doctor'.\n",
		       format_share(functions->held_back, functions->total).text);
}

const char *describe_threads(const struct function *function)
{
	const GPtrArray *threads = groups_rank(&function->threads);
	GString *text = arena_string("");

	for_first_entries(const struct sum, thread, threads, MAX_THREADS) {
		say(text, "%s%s", thread_nr ? ", " : "", text_shorten(thread->name, 32));
		if (threads->len > 1)
			say(text, " %s", format_share(thread->sum, function->self).text);
	}
	if (threads->len > MAX_THREADS)
		say(text, ", %u more", threads->len - MAX_THREADS);
	return text->str;
}

static enum detail detail_of(const struct view_options *options)
{
	return options->callers ? WITH_CALLERS : WITH_TOTALS;
}

static struct label share_or_dash(double part, double whole)
{
	return part ? format_share(part, whole) : (struct label){ "-" };
}

static void print_table(const struct functions *functions, double whole)
{
	struct table *table = table_new("rrrll");

	table_add(table, "self\ttotal\tirqs-off\tfunction\t%s", functions->comm ? "" : "threads");
	for_each_entry(const struct function, function, functions->ranked) {
		if (function->self < whole * MIN_SELF && function->total < whole * MIN_TOTAL)
			continue;
		table_add(table, "%s\t%s\t%s\t%s\t%s", share_or_dash(function->self, whole).text,
			  share_or_dash(function->total, whole).text,
			  share_or_dash(function->irqs_off, whole).text, function->name,
			  functions->comm ? "" : describe_threads(function));
		for_first_entries(const struct sum, caller, groups_rank(&function->callers),
				  MAX_CALLERS)
			table_add(table, "\t%s\t\t  <- %s\t",
				  share_or_dash(caller->sum, whole).text, caller->name);
	}
	table_print(table, 0);
}

static void print_maskers(const struct functions *functions)
{
	struct table *table = table_new("rl");
	struct groups maskers = {};

	for_each_entry(const struct function, function, functions->ranked)
		if (function->irqs_off)
			groups_add(&maskers, sizeof(struct sum), function->name,
				   function->irqs_off);
	printf("\nInterrupts were off for %s of the profile, %s:\n",
	       format_share(functions->irqs_off, functions->total).text,
	       functions->held_back ? "kept so by" : "while these ran");
	for_first_entries(const struct sum, masker, groups_rank(&maskers), MAX_MASKERS)
		table_add(table, "%s\t%s", format_share(masker->sum, functions->total).text,
			  masker->name);
	table_print(table, 2);
}

void functions_print(const struct recording *recording, const struct view_options *options)
{
	struct functions all = functions_of_samples(recording, options->event, detail_of(options));
	const struct ratios *ratios = ratios_new(recording);

	printf("%s samples of %s, sampler %s", format_count(all.nr_samples).text, options->event,
	       status_get(recording->status, "sampler") ?: "unknown");
	if (all.idle)
		printf("; idle CPUs, %s of the weight, are left out",
		       format_share(all.idle, all.idle + all.total).text);
	putchar('\n');
	print_held_back(&all);

	if (all.total && options->by_thread) {
		for_each_entry(const struct functions, functions,
			       functions_by_thread(recording, options->event, detail_of(options))) {
			if (fraction(functions->total, all.total) < MIN_SELF)
				break;
			printf("\n%s: %s\n", functions->comm,
			       format_share(functions->total, all.total).text);
			print_table(functions, all.total);
		}
	} else if (all.total) {
		putchar('\n');
		print_table(&all, all.total);
	}
	if (ratios)
		ratios_print(ratios, &all);
	if (all.irqs_off)
		print_maskers(&all);
}

static void put_parts(const char *key, const struct groups *parts, double whole)
{
	json_each_entry(key, const struct sum, part, groups_rank(parts))
		json_keys(KEY("name", part->name), KEY("share", fraction(part->sum, whole)));
}

void functions_list_json(const struct functions *functions, double whole, guint limit, bool callers,
			 const struct ratios *ratios)
{
	json_in_array("functions")
		for_first_entries(const struct function, function, functions->ranked, limit)
			json_in_object(NULL) {
				json_keys(KEY("name", function->name),
					  KEY("self_weight", function->self),
					  KEY("total_weight", function->total),
					  KEY("self_share", fraction(function->self, whole)),
					  KEY("total_share", fraction(function->total, whole)),
					  KEY("irqs_off_share",
					      fraction(function->irqs_off, whole)));
				put_parts("threads", &function->threads, whole);
				if (callers)
					put_parts("callers", &function->callers, whole);
				if (ratios)
					ratios_print_json(ratios, function->name);
			}
}

void functions_print_json(const struct recording *recording, const struct view_options *options)
{
	struct functions all = functions_of_samples(recording, options->event, detail_of(options));
	const struct ratios *ratios = ratios_new(recording);

	json_keys(KEY("event", options->event),
		  KEY("sampler", status_get(recording->status, "sampler")),
		  KEY("samples", all.nr_samples), KEY("weight", all.total),
		  KEY("idle_weight", all.idle),
		  KEY("irqs_off_share", fraction(all.irqs_off, all.total)),
		  KEY("held_back_share", fraction(all.held_back, all.total)));
	functions_list_json(&all, all.total, G_MAXUINT, options->callers, ratios);
	if (ratios)
		ratios_print_json(ratios, NULL);
	if (!options->by_thread)
		return;
	json_each_entry("threads", const struct functions, functions,
			functions_by_thread(recording, options->event, detail_of(options))) {
		json_keys(KEY("comm", functions->comm),
			  KEY("share", fraction(functions->total, all.total)));
		functions_list_json(functions, all.total, G_MAXUINT, options->callers, NULL);
	}
}
