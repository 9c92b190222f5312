// SPDX-License-Identifier: GPL-2.0
/* Tells the steps of a path that do harm from those that are the program's own way. */
#include "analysis/path.h"

/* Threads that wake one another this often work together. So many naps are a program's pace. */
#define OFTEN 4

/* It counts up to OFTEN for each pair of names, and notes each thread whose fork it sees. */
static const struct memo *study_wakeups(const struct recording *recording)
{
	struct memo *memo = recording->memo;
	const struct kst_stretch *last = NULL;
	guint repeats = 0;

	if (memo->newcomers)
		return memo;
	memo->newcomers = arena_map(NULL, NULL);
	for_each_row(const struct kst_stretch, wait, recording->timeline.stretches) {
		if (wait->ending == KST_FORKED)
			g_hash_table_add(memo->newcomers, GSIZE_TO_POINTER((size_t)wait->pid));
		if (wait->ending != KST_ENDED_BY_THREAD ||
		    kst_cause_is_lock(kst_stretch_cause(wait)))
			continue;
		repeats = last && last->pid == wait->pid && last->by == wait->by ? repeats + 1 : 0;
		last = wait;
		if (repeats < OFTEN) {
			char pair[64];

			g_snprintf(pair, sizeof(pair), "%s %s",
				   naming_at(recording, wait->pid, kst_to(wait))->thread.comm,
				   naming_at(recording, wait->by, kst_to(wait))->thread.comm);
			groups_add(&memo->wakeups, sizeof(struct sum), pair, 1);
		}
	}
	return memo;
}

static u64 count_wakeups(const struct recording *recording, const char *of, const char *by)
{
	const struct sum *sum =
		groups_find(&study_wakeups(recording)->wakeups, text_of("%s %s", of, by));

	return sum ? sum->sum : 0;
}

bool are_partners(const struct recording *recording, const char *a, const char *b)
{
	return a == b || count_wakeups(recording, a, b) + count_wakeups(recording, b, a) >= OFTEN;
}

/* A program that naps in its own threads, or over and over, and for which no request is waiting. */
static bool is_paced(const struct node *step)
{
	if (!step->via)
		return true;
	return !step->via->asks &&
	       (step->count > OFTEN ||
		(!step->via->victim && step->naming->tgid == step->top->naming->tgid));
}

static enum weight weigh(const struct recording *recording, const struct node *step,
			 bool is_command)
{
	if (is_ours(step->thread.comm) || is_ours(step->rival) ||
	    (step->via && is_ours(step->via->thread.comm)))
		return IGNORED;
	if (step->via && step->via->stall)
		return HARM;
	if (step->cause.id == KST_FOR_QUEUE)
		return step->rival && !are_partners(recording, step->thread.comm, step->rival) ?
			       HARM :
			       IGNORED;
	/* Minor faults are part of any program's work. */
	if (step->bucket <= KST_CPU_FAULT && !cause_says_more(step->cause.id))
		return WORK;
	if (step->stall || is_held_by_tcp(step))
		return HARM;
	if (step->cause.id == KST_FOR_TIMER)
		return is_command && !is_paced(step) ? HARM : CALM;
	/* A server may as well sleep in poll(), or wait for something outside. */
	return is_command && step->via && step->via->asks &&
			       step->naming->tgid != step->victim->naming->tgid ?
		       HARM :
		       CALM;
}

static bool is_like(const struct node *node, const struct portion *like)
{
	if (like->cause.id == KST_FOR_OTHER)
		return node->cause.id == KST_FOR_OTHER && node->bucket == like->bucket;
	return same_cause(node->cause, like->cause);
}

/* A stall is one finding whichever threads it strikes. The rest are one for each name. */
static const char *key_of(const struct node *step, enum weight weight)
{
	if (step->bucket <= KST_CPU_FAULT && !cause_says_more(step->cause.id))
		return text_of("%d run %s", weight, step->thread.comm);
	return text_of(
		"%d %s %s %s", weight,
		step->cause.id == KST_FOR_OTHER ? kst_bucket_name(step->bucket) : step->cause.name,
		step->cause.object ?: "", class_of(step) == KST_STALLED ? "" : step->thread.comm);
}

GPtrArray *path_findings(const struct recording *recording, const struct path *path,
			 const struct portion *like, bool is_command)
{
	struct groups findings = {};

	for_each_entry(const struct node, step, path->steps) {
		enum weight weight;
		struct finding *finding;

		if (like && !is_like(step->top, like))
			continue;
		weight = weigh(recording, step, is_command);
		finding = groups_add(&findings, sizeof(*finding), key_of(step, weight),
				     step->self_ns);
		if (!finding->root)
			*finding = (struct finding){ finding->key, finding->ns, weight, step,
						     .path = path };
	}
	return groups_rank(&findings);
}

/* A server that waits for a client looks much like a client that waits for its server. */
bool is_awaited(const struct recording *recording, const struct finding *finding)
{
	const struct node *root = finding->root, *top = root->top, *next = root;

	if (class_of(top) == KST_STALLED || is_held_by_tcp(root))
		return true;
	if (top->stack && strstr(top->stack->frames, "accept"))
		return false;
	while (next->depth > 1)
		next = next->via;
	if (next->naming->selected)
		return true;
	if (root->cause.id == KST_FOR_QUEUE ||
	    g_hash_table_contains(study_wakeups(recording)->newcomers,
				  GSIZE_TO_POINTER(next->thread.pid)))
		return false;
	return top->cause.id != KST_FOR_POLL || root->stall;
}
