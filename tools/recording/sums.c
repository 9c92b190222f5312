// SPDX-License-Identifier: GPL-2.0
/* The sums of a recording that has only a timeline. */
#include "recording/recording.h"

static bool is_selected(const struct recording *recording, const struct kst_stretch *stretch)
{
	/* A span can be that of a child which is older than the selection of its parent. */
	for_each_row(const struct outlier, alarm, recording->alarms)
		if (alarm->thread.pid == stretch->pid)
			return true;
	return naming_at(recording, stretch->pid, kst_to(stretch))->selected;
}

static int like_first(const void *left, const void *right)
{
	const struct kst_stretch *a = *(void *const *)left, *b = *(void *const *)right;

	return larger_first(a->bucket, b->bucket)     ?:
		       larger_first(a->what, b->what) ?:
							larger_first(a->stack, b->stack);
}

static void add_stretch(struct recording *recording, struct thread *thread,
			const struct kst_stretch *stretch, const struct kst_stretch *before)
{
	const struct stack *stack = find_by_key(recording->stacks, stretch->stack);
	bool is_like = before && before->bucket == stretch->bucket && before->what == stretch->what;
	bool is_woken = stretch->ending == KST_ENDED_BY_THREAD ||
			stretch->ending == KST_ENDED_BY_EXIT;
	struct cause cause = cause_of(recording, stretch);
	u64 ns = kst_length(stretch);
	struct portion *portion;
	struct wait *wait;

	thread->total_ns += ns;
	thread->bucket_ns[stretch->bucket] += ns;
	thread->stalled_ns += kst_stretch_class(stretch) == KST_STALLED ? ns : 0;
	if (!is_like)
		add_row(recording->portions, struct portion, thread, cause, stretch->bucket);
	portion = &g_array_index(recording->portions, struct portion, recording->portions->len - 1);
	portion->total_ns += ns;
	portion->woken_ns += is_woken ? ns : 0;
	portion->waits.count++;
	portion->waits.max_ns = MAX(portion->waits.max_ns, ns);
	if (stretch->bucket < KST_FIRST_REASON || !stack)
		return;
	if (!is_like || before->stack != stretch->stack)
		add_row(recording->waits, struct wait, thread, thread->comm, stack, NULL, cause,
			stretch->bucket);
	wait = &g_array_index(recording->waits, struct wait, recording->waits->len - 1);
	wait->count++;
	wait->total_ns += ns;
}

/* The stretches of each selected thread, and a row for it. */
static GPtrArray *find_lives(struct recording *recording)
{
	GPtrArray *lives = arena_list(), *life = NULL;

	for_each_row(struct kst_stretch, stretch, recording->timeline.stretches) {
		if (!stretch_nr || stretch[-1].pid != stretch->pid ||
		    stretch->ending == KST_FORKED) {
			life = is_selected(recording, stretch) ? arena_list() : NULL;
			if (life)
				g_ptr_array_add(lives, life);
		}
		if (life)
			g_ptr_array_add(life, stretch);
	}
	for_each_entry(const GPtrArray, each, lives) {
		const struct kst_stretch *last = each->pdata[each->len - 1];
		const struct naming *naming = naming_at(recording, last->pid, kst_to(last));

		add_row(recording->threads, struct thread, each_nr + KST_SAMPLE_LOST_ROW + 1,
			last->pid, naming->tgid, 1, naming->exited,
			.comm = intern(naming->thread.comm), .cgroup = naming->cgroup);
	}
	return lives;
}

void sum_timeline(struct recording *recording)
{
	recording->has_waits = true;
	recording->has_causes = true;
	g_array_set_size(recording->threads, 0);
	g_array_set_size(recording->portions, 0);
	g_array_set_size(recording->waits, 0);
	for_each_entry(GPtrArray, life, find_lives(recording)) {
		g_ptr_array_sort(life, like_first);
		for_each_entry(const struct kst_stretch, stretch, life)
			add_stretch(recording,
				    &g_array_index(recording->threads, struct thread, life_nr),
				    stretch, stretch_nr ? life->pdata[stretch_nr - 1] : NULL);
	}
}
