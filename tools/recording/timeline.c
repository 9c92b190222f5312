// SPDX-License-Identifier: GPL-2.0
/* A recording's timeline, in the form that the module's core takes. */
#include "recording/recording.h"

static guint hash_cause(const void *cause)
{
	return g_direct_hash(((const struct cause *)cause)->name) * 31 +
	       g_direct_hash(((const struct cause *)cause)->object);
}

static gboolean causes_equal(const void *a, const void *b)
{
	const struct cause *left = a, *right = b;

	return left->name == right->name && left->object == right->object;
}

/* Its position in the timeline's causes, above its id. */
u64 what_of(struct timeline *timeline, struct cause cause)
{
	void *position;

	if (!g_hash_table_lookup_extended(timeline->positions, &cause, NULL, &position)) {
		struct cause *copy = memcpy(arena_new(struct cause, 1), &cause, sizeof(cause));

		position = GSIZE_TO_POINTER(timeline->causes->len);
		g_hash_table_insert(timeline->positions, copy, position);
		g_ptr_array_add(timeline->causes, copy);
	}
	return GPOINTER_TO_SIZE(position) << 8 | cause.id;
}

struct timeline timeline_new(void)
{
	return (struct timeline){ arena_array(sizeof(struct kst_stretch)), arena_list(),
				  arena_map(hash_cause, causes_equal) };
}

const char *timeline_add(struct recording *recording, void *data)
{
	GArray *all = recording->timeline.stretches;
	const struct kst_stretch *last =
		all->len ? &g_array_index(all, struct kst_stretch, all->len - 1) : NULL;
	const struct stretch *row = data;

	if ((row->pid | row->by) >> KST_PID_BITS || row->cpu >> KST_CPU_BITS || !row->ns ||
	    row->ns > KST_MAX_LENGTH || row->start_ns >> (KST_TIME_BITS - 1) ||
	    row->bucket == KST_UNKNOWN)
		return "a stretch has a pid, CPU, time or bucket that none can have";
	if (row->stack >> KST_STACK_BITS ||
	    (row->stack && recording->has_waits && !find_by_key(recording->stacks, row->stack)))
		return "a stretch has an unknown stack";
	if (last && (row->pid < last->pid || (row->pid == last->pid && row->start_ns < last->to)))
		return "a stretch is out of order";
	add_row(all, struct kst_stretch, .to = row->start_ns + row->ns, .bucket = row->bucket,
		.ns = row->ns, .pid = row->pid, .what = what_of(&recording->timeline, row->cause),
		.by = row->by, .stack = row->stack, .cpu = row->cpu, .ending = row->ending,
		.unfinished = !!row->unfinished);
	return NULL;
}

struct cause cause_of(const struct recording *recording, const struct kst_stretch *stretch)
{
	return *(struct cause *)recording->timeline.causes->pdata[stretch->what >> 8];
}

int earlier_naming_first(const void *a, const void *b)
{
	const struct naming *left = a, *right = b;

	return larger_first(right->thread.pid, left->thread.pid) ?:
		       larger_first(right->until_ns, left->until_ns);
}

const struct naming *naming_at(const struct recording *recording, u64 pid, u64 time)
{
	static const struct naming unknown = { .thread.comm = "[unknown]" };
	const struct naming *all = (void *)recording->namings->data;
	struct naming wanted = { { pid, NULL }, .until_ns = time };
	size_t n, count = recording->namings->len;

	kst_count_while(n, count, earlier_naming_first(&all[n], &wanted) < 0);
	if (n < count && all[n].thread.pid == pid)
		return &all[n];
	return n && all[n - 1].thread.pid == pid ? &all[n - 1] : &unknown;
}
