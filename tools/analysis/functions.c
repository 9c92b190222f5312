// SPDX-License-Identifier: GPL-2.0
#include "analysis/functions.h"

#include <string.h>

#include "analysis/outline.h"
#include "recording/samples.h"
#include "recording/names.h"

static void free_function(void *pointer)
{
	struct function *function = pointer;

	g_clear_pointer(&function->callers, g_hash_table_unref);
	g_clear_pointer(&function->threads, g_hash_table_unref);
	g_free(function->name);
	g_free(function);
}

static struct functions *functions_new(const char *comm)
{
	struct functions *functions = g_new0(struct functions, 1);

	functions->comm = comm;
	functions->ranked = g_ptr_array_new_with_free_func(free_function);
	functions->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	return functions;
}

void functions_free(struct functions *functions)
{
	g_hash_table_unref(functions->by_name);
	g_ptr_array_unref(functions->ranked);
	g_free(functions);
}

const struct function *functions_find(const struct functions *functions, const char *name)
{
	return g_hash_table_lookup(functions->by_name, name);
}

static struct function *function_for(struct functions *functions, const char *name)
{
	struct function *function = g_hash_table_lookup(functions->by_name, name);

	if (!function) {
		function = g_new0(struct function, 1);
		function->name = g_strdup(name);
		g_hash_table_insert(functions->by_name, function->name, function);
		g_ptr_array_add(functions->ranked, function);
	}
	return function;
}

static void add_part(GHashTable **parts, const char *name, double weight)
{
	double *sum;

	if (!*parts)
		*parts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	sum = g_hash_table_lookup(*parts, name);
	if (!sum) {
		sum = g_new0(double, 1);
		g_hash_table_insert(*parts, (void *)name, sum);
	}
	*sum += weight;
}

/* Returns the leaf. A recursive function's caller is that of its outermost call. */
static struct function *add_stack(struct functions *functions, char **frames, guint depth,
				  double weight)
{
	struct function *function = NULL;

	if (depth > 1 && !strcmp(frames[depth - 1], IRQS_OFF_FRAME))
		depth--;
	functions->total += weight;
	functions->nr_stacks++;
	for (guint i = 0; i < MAX(depth, 1); i++) {
		const struct function *caller = function;

		function = function_for(functions, frames[i] ?: "");
		if (function->last_stack == functions->nr_stacks)
			continue;
		function->last_stack = functions->nr_stacks;
		function->total += weight;
		if (caller)
			add_part(&function->callers, caller->name, weight);
	}
	function->self += weight;
	return function;
}

static void add_sample(struct functions *functions, const struct recording *recording,
		       const struct sample *sample)
{
	g_autofree char *text = whole_stack_text(recording, sample->user, sample->stack);
	g_auto(GStrv) frames = g_strsplit(text, ";", -1);
	double weight = (double)sample->weight;
	struct function *leaf = add_stack(functions, frames, g_strv_length(frames), weight);

	add_part(&leaf->threads, sample->comm, weight);
	leaf->nr_samples += sample->count;
	functions->nr_samples += sample->count;
	if (sample->irqs == KST_IRQS_ON)
		return;
	leaf->irqs_off += weight;
	functions->irqs_off += weight;
	if (sample->irqs == KST_IRQS_HELD_BACK)
		functions->held_back += weight;
}

static int hotter_first(const void *a, const void *b)
{
	const struct function *left = *(void *const *)a, *right = *(void *const *)b;
	int order = heavier_first(left->self, right->self);

	if (!order)
		order = heavier_first(left->total, right->total);
	return order ?: strcmp(left->name, right->name);
}

struct functions *functions_of_samples(const struct recording *recording, const char *event)
{
	struct functions *functions = functions_new(NULL);
	const struct sample *sample;

	for_each_row(sample, recording->samples) {
		if (sample->event != event)
			continue;
		if (sample_is_idle(sample))
			functions->idle += (double)sample->weight;
		else
			add_sample(functions, recording, sample);
	}
	g_ptr_array_sort(functions->ranked, hotter_first);
	return functions;
}

static int busier_first(const void *a, const void *b)
{
	const struct functions *left = *(void *const *)a, *right = *(void *const *)b;

	return heavier_first(left->total, right->total) ?: strcmp(left->comm, right->comm);
}

static void free_functions(void *functions)
{
	functions_free(functions);
}

GPtrArray *functions_by_thread(const struct recording *recording, const char *event)
{
	g_autoptr(GHashTable) by_comm = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *all = g_ptr_array_new_with_free_func(free_functions);
	const struct sample *sample;

	for_each_row(sample, recording->samples) {
		struct functions *functions = g_hash_table_lookup(by_comm, sample->comm);

		if (sample->event != event || sample_is_idle(sample))
			continue;
		if (!functions) {
			functions = functions_new(sample->comm);
			g_hash_table_insert(by_comm, (void *)sample->comm, functions);
			g_ptr_array_add(all, functions);
		}
		add_sample(functions, recording, sample);
	}
	for (guint i = 0; i < all->len; i++)
		g_ptr_array_sort(((struct functions *)all->pdata[i])->ranked, hotter_first);
	g_ptr_array_sort(all, busier_first);
	return all;
}

/* The depth of a wait's stack without its "[reason]" and the scheduler, unless that is all. */
static guint depth_of_wait(char **frames, guint depth)
{
	guint kept = depth - 1;

	while (kept > 1 && frame_is_plumbing(frames[kept - 1]))
		kept--;
	return kept > 1 ? kept : depth;
}

struct functions *functions_of_profile(const struct profile *profile)
{
	struct functions *functions = functions_new(NULL);
	const struct profile_stack *stack;

	for_each_row(stack, profile->stacks) {
		g_auto(GStrv) frames = g_strsplit(stack->frames, FRAME_SEPARATOR, -1);
		guint depth = g_strv_length(frames);

		if (stack->reason != KST_UNKNOWN)
			depth = depth_of_wait(frames, depth);
		add_stack(functions, frames, depth, stack->weight);
	}
	g_ptr_array_sort(functions->ranked, hotter_first);
	return functions;
}

static int larger_part_first(const void *a, const void *b)
{
	const struct part *left = a, *right = b;

	return heavier_first(left->weight, right->weight) ?: strcmp(left->name, right->name);
}

GArray *parts_rank(GHashTable *parts)
{
	GArray *ranked = g_array_new(false, false, sizeof(struct part));
	GHashTableIter cursor;
	void *name, *weight;

	if (!parts)
		return ranked;
	g_hash_table_iter_init(&cursor, parts);
	while (g_hash_table_iter_next(&cursor, &name, &weight)) {
		struct part part = { name, *(double *)weight };

		g_array_append_val(ranked, part);
	}
	g_array_sort(ranked, larger_part_first);
	return ranked;
}
