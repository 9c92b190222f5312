// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"

/* Less than this part of all stalled time is not worth a chain. */
#define MINOR_CHAIN 50

static bool same_wait(const struct lead *a, const struct lead *b)
{
	if (cause_says_more(a->cause.id) && a->cause.id != b->cause.id)
		return false;
	if (waits_for_cpu(a->bucket) && waits_for_cpu(b->bucket))
		return true;
	return a->bucket == b->bucket && (!a->stack || !b->stack || a->stack == b->stack);
}

static bool has_visited(const struct chain *chain, const struct lead *lead)
{
	for (int i = 0; i < chain->nr_hops; i++) {
		const struct lead *seen = &chain->hops[i].lead;

		if (seen->thread == lead->thread && same_wait(seen, lead))
			return true;
	}
	return false;
}

/* How @chain ends if no hop follows its last. Only END_UNKNOWN leaves room for one. */
static enum chain_end end_of(const struct chain *chain)
{
	const struct hop *hop = &chain->hops[chain->nr_hops - 1];

	if (hop->role == ROLE_PREEMPTOR)
		return END_CPU;
	if (hop->role == ROLE_DIRTIER || cause_is_final(hop->next.cause.id))
		return END_CAUSE;
	if (party_is_interrupt(&hop->culprit))
		return END_INTERRUPT;
	if (hop->next.bucket == KST_CPU && hop->max_waiters > 1)
		return END_QUEUE;
	if (hop->next.bucket < KST_FIRST_REASON && hop->next.bucket != KST_CPU_SPIN)
		return END_RUNNING;
	return has_visited(chain, &hop->next) ? END_CYCLE : END_UNKNOWN;
}

static void follow(struct chain *chain, const struct recording *recording,
		   const struct groups *locks, struct lead lead)
{
	struct hop hop;

	chain->end = END_UNKNOWN;
	while (chain->end == END_UNKNOWN && lead.thread && hop_find(&hop, recording, locks, lead)) {
		if (chain->nr_hops == MAX_HOPS) {
			chain->end = END_LIMIT;
			return;
		}
		chain->hops[chain->nr_hops++] = hop;
		chain->end = end_of(chain);
		lead = hop.next;
	}
}

/* Without the causes, any futex may be a lock. With them, one that timed waits were repeated on. */
static bool may_be_contended(const struct recording *recording, const struct item *item)
{
	const struct portion *largest = &item->largest;

	for_each_row(const struct ownership, row, recording->ownerships)
		if (row->thread == largest->thread && same_cause(row->cause, largest->cause))
			return true;
	return !recording->has_causes && largest->bucket == KST_FUTEX;
}

/* Threads of one name mostly stall alike, so one of them stands for all. */
static bool is_explained(const GArray *chains, const struct lead *lead)
{
	for_each_row(const struct chain, chain, chains) {
		for (int i = 0; i < chain->nr_hops; i++) {
			const struct lead *seen = &chain->hops[i].lead;

			if (same_wait(seen, lead) && seen->thread->comm == lead->thread->comm)
				return true;
		}
	}
	return false;
}

/* A chain that leads through the start of an earlier one says all of that, and takes its place. */
static void add_chain(GArray *chains, const struct chain *chain)
{
	guint place = chains->len;

	for (guint i = chains->len; i > 0; i--) {
		if (!has_visited(chain, &g_array_index(chains, struct chain, i - 1).hops[0].lead))
			continue;
		place = i - 1;
		g_array_remove_index(chains, place);
	}
	g_array_insert_vals(chains, place, chain, 1);
}

GArray *find_chains(const struct summary *summary)
{
	GArray *chains = arena_array(sizeof(struct chain));
	const struct recording *recording = summary->recording;
	struct groups locks = sum_locks(recording);
	GArray *items = arena_array(sizeof(struct item));
	u64 whole_ns = summary->ns[KST_STALLED];

	g_array_append_vals(items, summary->items[KST_STALLED]->data,
			    summary->items[KST_STALLED]->len);
	for_each_row(const struct item, item, summary->items[KST_WAITING]) {
		if (!may_be_contended(recording, item))
			continue;
		g_array_append_vals(items, item, 1);
		whole_ns += item->ns;
	}
	rank_rows(items, offsetof(struct item, ns));

	for_each_row(const struct item, item, items) {
		const struct portion *largest = &item->largest;
		struct lead lead = { largest->thread, largest->bucket, NULL, largest->cause };
		struct chain chain = {};

		if (item->ns < whole_ns / MINOR_CHAIN || is_explained(chains, &lead))
			continue;
		follow(&chain, recording, &locks, lead);
		if (chain.nr_hops)
			add_chain(chains, &chain);
	}
	return chains;
}
