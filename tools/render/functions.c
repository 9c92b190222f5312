// SPDX-License-Identifier: GPL-2.0
/* The functions view: where the samples fell. */
#include <stdio.h>

#include "analysis/gaps.h"
#include "render/cpu.h"
#include "util/table.h"
#include "util/units.h"
#include "util/text.h"

/* The text leaves out a function below both of these shares. */
#define MIN_SELF 0.001
#define MIN_TOTAL 0.01

#define MAX_THREADS 2
#define MAX_CALLERS 4
#define MAX_MASKERS 10

void print_held_back(const struct functions *functions)
{
	if (!functions->held_back)
		return;
	printf("Warning: %s of the profile ran with interrupts masked, under [irqs-off]; see 'kstall doctor'.\n",
	       format_fraction(functions->held_back / functions->total).text);
}

char *describe_threads(const struct function *function)
{
	g_autoptr(GArray) threads = parts_rank(function->threads);
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < MIN(threads->len, MAX_THREADS); i++) {
		const struct part *thread = &g_array_index(threads, struct part, i);
		char *name = text_shorten(g_strdup(thread->name), 32);

		g_string_append_printf(text, "%s%s", i ? ", " : "", name);
		g_free(name);
		if (threads->len > 1)
			g_string_append_printf(
				text, " %s",
				format_fraction(fraction(thread->weight, function->self)).text);
	}
	if (threads->len > MAX_THREADS)
		g_string_append_printf(text, ", %u more", threads->len - MAX_THREADS);
	return g_string_free(text, false);
}

static void add_share(struct table *table, double part, double whole)
{
	table_add(table, part ? format_fraction(part / whole).text : "-");
}

static void add_callers(struct table *table, const struct function *function, double whole)
{
	g_autoptr(GArray) callers = parts_rank(function->callers);

	for (guint i = 0; i < MIN(callers->len, MAX_CALLERS); i++) {
		const struct part *caller = &g_array_index(callers, struct part, i);

		table_add(table, "");
		add_share(table, caller->weight, whole);
		table_add(table, "");
		table_addf(table, "  <- %s", caller->name);
		table_add(table, "");
	}
}

static void print_table(const struct functions *functions, double whole, bool callers)
{
	struct table *table = table_new("rrrll");

	table_add_all(table, "self", "total", "irqs-off", "function",
		      functions->comm ? "" : "threads");
	for (guint i = 0; i < functions->ranked->len; i++) {
		const struct function *function = functions->ranked->pdata[i];
		char *threads;

		if (function->self < whole * MIN_SELF && function->total < whole * MIN_TOTAL)
			continue;
		threads = functions->comm ? NULL : describe_threads(function);
		add_share(table, function->self, whole);
		add_share(table, function->total, whole);
		add_share(table, function->irqs_off, whole);
		table_add_all(table, function->name, threads ?: "");
		g_free(threads);
		if (callers)
			add_callers(table, function, whole);
	}
	table_print(table, 0);
}

static int more_masked_first(const void *a, const void *b)
{
	const struct function *left = *(void *const *)a, *right = *(void *const *)b;

	return heavier_first(left->irqs_off, right->irqs_off);
}

static void print_maskers(const struct functions *functions)
{
	g_autoptr(GPtrArray) ranked = g_ptr_array_new();
	struct table *table = table_new("rl");

	g_ptr_array_extend(ranked, functions->ranked, NULL, NULL);
	g_ptr_array_sort(ranked, more_masked_first);
	printf("\nInterrupts were off for %s of the profile, %s:\n",
	       format_fraction(functions->irqs_off / functions->total).text,
	       functions->held_back ? "kept so by" : "while these ran");
	for (guint i = 0; i < MIN(ranked->len, MAX_MASKERS); i++) {
		const struct function *function = ranked->pdata[i];

		if (!function->irqs_off)
			break;
		add_share(table, function->irqs_off, functions->total);
		table_add(table, function->name);
	}
	table_print(table, 2);
}

static void print_threads(const struct recording *recording, const struct functions_view *view,
			  double whole)
{
	g_autoptr(GPtrArray) all = functions_by_thread(recording, view->event);

	for (guint i = 0; i < all->len; i++) {
		const struct functions *functions = all->pdata[i];

		if (functions->total < whole * MIN_SELF)
			break;
		printf("\n%s: %s\n", functions->comm,
		       format_fraction(functions->total / whole).text);
		print_table(functions, whole, view->callers);
	}
}

void functions_print(const struct recording *recording, const struct functions_view *view)
{
	struct functions *functions = functions_of_samples(recording, view->event);
	double idle = fraction(functions->idle, functions->idle + functions->total);

	printf("%s samples of %s, sampler %s", format_count(functions->nr_samples).text,
	       view->event, status_get(recording->status, "sampler") ?: "unknown");
	if (idle)
		printf("; idle CPUs, %s of the weight, are left out", format_fraction(idle).text);
	putchar('\n');
	print_held_back(functions);

	if (functions->total && view->by_thread) {
		print_threads(recording, view, functions->total);
	} else if (functions->total) {
		putchar('\n');
		print_table(functions, functions->total, view->callers);
	}
	ratios_print(recording, functions);
	if (functions->irqs_off)
		print_maskers(functions);
	functions_free(functions);
	note_losses(recording->status);
}

static void add_parts(struct json_object *array, GHashTable *parts, double whole)
{
	g_autoptr(GArray) ranked = parts_rank(parts);
	const struct part *part;

	for_each_row(part, ranked) {
		struct json_object *object = json_append_object(array);

		json_set_string(object, "name", part->name);
		json_set_double(object, "share", fraction(part->weight, whole));
	}
}

void functions_add_json(struct json_object *array, const struct functions *functions, double whole,
			guint limit, bool callers)
{
	for (guint i = 0; i < MIN(functions->ranked->len, limit); i++) {
		const struct function *function = functions->ranked->pdata[i];
		struct json_object *object = json_append_object(array);

		json_set_string(object, "name", function->name);
		json_set_double(object, "self_weight", function->self);
		json_set_double(object, "total_weight", function->total);
		json_set_double(object, "self_share", fraction(function->self, whole));
		json_set_double(object, "total_share", fraction(function->total, whole));
		json_set_double(object, "irqs_off_share", fraction(function->irqs_off, whole));
		add_parts(json_set_array(object, "threads"), function->threads, whole);
		if (callers)
			add_parts(json_set_array(object, "callers"), function->callers, whole);
	}
}

static void add_threads(struct json_object *array, const struct recording *recording,
			const struct functions_view *view, double whole)
{
	g_autoptr(GPtrArray) all = functions_by_thread(recording, view->event);

	for (guint i = 0; i < all->len; i++) {
		struct json_object *object = json_append_object(array);
		const struct functions *functions = all->pdata[i];

		json_set_string(object, "comm", functions->comm);
		json_set_double(object, "share", fraction(functions->total, whole));
		functions_add_json(json_set_array(object, "functions"), functions, whole, G_MAXUINT,
				   view->callers);
	}
}

void functions_print_json(const struct recording *recording, const struct functions_view *view)
{
	struct functions *functions = functions_of_samples(recording, view->event);
	struct json_object *document = json_object_new_object();
	double whole = functions->total;

	json_set_string(document, "event", view->event);
	json_set_string(document, "sampler", status_get(recording->status, "sampler"));
	json_set_u64(document, "samples", functions->nr_samples);
	json_set_double(document, "weight", whole);
	json_set_double(document, "idle_weight", functions->idle);
	json_set_double(document, "irqs_off_share", fraction(functions->irqs_off, whole));
	json_set_double(document, "held_back_share", fraction(functions->held_back, whole));
	functions_add_json(json_set_array(document, "functions"), functions, whole, G_MAXUINT,
			   view->callers);
	if (view->by_thread)
		add_threads(json_set_array(document, "threads"), recording, view, whole);
	ratios_add_json(document, recording);
	json_print(document);
	functions_free(functions);
	note_losses(recording->status);
}
