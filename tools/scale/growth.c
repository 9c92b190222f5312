// SPDX-License-Identifier: GPL-2.0
#include "scale/growth.h"

#include <string.h>

#include "analysis/summary.h"
#include "recording/culprits.h"

/* A cost grows if it gains this part of all that a unit of work takes at the largest size. */
#define MIN_GROWTH 0.05

static void free_cost(void *pointer)
{
	struct cost *cost = pointer;

	g_free(cost->name);
	g_free(cost->ns);
	g_free(cost);
}

struct growth *growth_new(guint nr_sizes)
{
	struct growth *growth = g_new0(struct growth, 1);

	growth->nr_sizes = nr_sizes;
	growth->work = g_new0(double, nr_sizes);
	growth->total_ns = g_new0(double, nr_sizes);
	growth->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_cost);
	for (int kind = 0; kind < NR_COST_KINDS; kind++)
		growth->costs[kind] = g_ptr_array_new();
	return growth;
}

void growth_free(struct growth *growth)
{
	for (int kind = 0; kind < NR_COST_KINDS; kind++)
		g_ptr_array_unref(growth->costs[kind]);
	g_hash_table_unref(growth->by_key);
	g_free(growth->total_ns);
	g_free(growth->work);
	g_free(growth);
}

/* Costs go by name, since addresses and stack ids differ from run to run. */
static struct cost *cost_for(struct growth *growth, enum cost_kind kind, enum kst_bucket bucket,
			     const char *name)
{
	g_autofree char *key = g_strdup_printf("%d %d %s", kind, bucket, name);
	struct cost *cost = g_hash_table_lookup(growth->by_key, key);

	if (!cost) {
		cost = g_new(struct cost, 1);
		*cost = (struct cost){ .kind = kind, .bucket = bucket, .name = g_strdup(name) };
		cost->ns = g_new0(double, growth->nr_sizes);
		g_hash_table_insert(growth->by_key, g_steal_pointer(&key), cost);
		g_ptr_array_add(growth->costs[kind], cost);
	}
	return cost;
}

static void add_item(struct growth *growth, guint size, const struct item *item)
{
	enum kst_bucket bucket = item->bucket;

	growth->total_ns[size] += item->ns;
	cost_for(growth, COST_BUCKET, bucket, kst_bucket_name(bucket))->ns[size] += item->ns;
	for (guint i = 0; i < item->stacks->len; i++) {
		const struct share *stack = item->stacks->pdata[i];

		cost_for(growth, COST_STACK, bucket, stack->name)->ns[size] += stack->ns;
	}
}

void growth_add(struct growth *growth, guint size, double work, const struct recording *recording)
{
	struct summary *summary = summary_new(recording);
	const struct lock_wait *lock;

	growth->work[size] += work;
	for (int activity = 0; activity < NR_ACTIVITIES; activity++)
		for (guint i = 0; i < summary->items[activity]->len; i++)
			add_item(growth, size, summary->items[activity]->pdata[i]);
	summary_free(summary);

	for_each_row(lock, recording->culprits->lock_waits)
		cost_for(growth, COST_LOCK, KST_UNKNOWN, lock->name)->ns[size] +=
			lock->waited.total_ns;
}

static int more_growth_first(const void *a, const void *b)
{
	const struct cost *left = *(void *const *)a, *right = *(void *const *)b;

	if (left->growth_ns == right->growth_ns)
		return strcmp(left->name, right->name);
	return left->growth_ns > right->growth_ns ? -1 : 1;
}

static void divide_by_work(const struct growth *growth, double *ns)
{
	for (guint size = 0; size < growth->nr_sizes; size++)
		ns[size] /= growth->work[size];
}

void growth_finish(struct growth *growth)
{
	guint last = growth->nr_sizes - 1;

	divide_by_work(growth, growth->total_ns);
	for (int kind = 0; kind < NR_COST_KINDS; kind++) {
		for (guint i = 0; i < growth->costs[kind]->len; i++) {
			struct cost *cost = growth->costs[kind]->pdata[i];

			divide_by_work(growth, cost->ns);
			cost->growth_ns = cost->ns[last] - cost->ns[0];
			cost->grows = cost->growth_ns >= MIN_GROWTH * growth->total_ns[last];
		}
		g_ptr_array_sort(growth->costs[kind], more_growth_first);
	}
}
