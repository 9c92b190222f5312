// SPDX-License-Identifier: GPL-2.0
#include "analysis/path.h"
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

		if (seen->thread->pid == lead->thread->pid && same_wait(seen, lead))
			return true;
	}
	return false;
}

/* How a chain ends if no hop follows @hop. Only END_UNKNOWN leaves room for one. */
static enum chain_end end_of(const struct hop *hop)
{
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
	return END_UNKNOWN;
}

/* Nodes of one thread that are alike, whatever their stacks and rivals. */
struct branch {
	const char *key;
	u64 ns;
	const struct node *largest;
};

static const char *branch_key(const struct node *node)
{
	return text_of("%llu %s %s %d", node->thread.pid, node->cause.name,
		       node->cause.object ?: "",
		       waits_for_cpu(node->bucket) ? KST_RUNQ : node->bucket);
}

static struct branch *add_branch(struct groups *branches, const char *key, const struct node *node,
				 u64 ns)
{
	struct branch *branch = groups_add(branches, sizeof(*branch), key, ns);

	if (!branch->largest || node->total_ns > branch->largest->total_ns)
		branch->largest = node;
	return branch;
}

static struct lead lead_of(const struct recording *recording, const struct node *node)
{
	struct thread *outsider = arena_new(struct thread, 1);
	struct lead lead = { outsider, node->bucket, node->stack, node->cause };

	*outsider = (struct thread){ .pid = node->thread.pid, .comm = node->thread.comm };
	for_each_row(const struct thread, thread, recording->threads)
		if (thread->pid == outsider->pid && thread->comm == outsider->comm)
			lead.thread = thread;
	return lead;
}

/* For the waits that have @mark, if the path ends in them. */
static void blame_ender(struct hop *hop, const struct recording *recording, const struct path *path,
			guint mark)
{
	struct groups enders = {};
	const struct node *node;

	for_each_entry(const struct node, step, path->steps)
		if (step->mark == mark)
			add_branch(&enders, step->rival ?: kst_ending_name(step->longest->ending),
				   step, step->self_ns);
	if (!enders.all || hop->role == ROLE_DIRTIER)
		return;
	node = ((struct branch *)groups_rank(&enders)->pdata[0])->largest;
	hop->part_ns = ((struct branch *)enders.all->pdata[0])->ns;
	hop->nr_others = node->rival ? enders.all->len - 1 : 0;
	if (waits_for_cpu(node->bucket))
		hop->culprit = node->rival ? node->rival_naming->thread :
					     (struct party){ 0, IDLE_NAME };
	else if (node->longest->ending > KST_FORKED)
		hop->culprit =
			naming_at(recording, node->longest->by, kst_to(node->longest))->thread;
	else
		hop->culprit = (struct party){ 0, node->longest->ending ? "[irq]" : NULL };
}

/* Fills in a hop for the waits that have @mark, and gives the next mark to the largest branch below. */
static const struct branch *step_down(struct hop *hop, const struct recording *recording,
				      const struct path *path, guint mark)
{
	struct groups branches = {}, threads = {};
	const struct branch *next, *own;
	u64 known_ns = 0;

	for_each_entry(struct node, node, path->nodes) {
		if (!node->via || node->via->mark != mark)
			continue;
		if (is_ahead(node)) {
			node->mark = mark;
			continue;
		}
		add_branch(&branches, branch_key(node), node, node->total_ns);
		add_branch(&threads, text_of("%llu", node->thread.pid), node, node->total_ns);
		known_ns += node->total_ns;
	}
	if (known_ns <= hop->ns / 2) {
		blame_ender(hop, recording, path, mark);
		return NULL;
	}
	next = groups_rank(&branches)->pdata[0];
	own = groups_find(&threads, text_of("%llu", next->largest->thread.pid));
	for_each_entry(struct node, node, path->nodes)
		if (node->via && node->via->mark == mark && !is_ahead(node) &&
		    branch_key(node) == next->key)
			node->mark = mark + 1;
	hop->culprit = next->largest->thread;
	hop->nr_others = threads.all->len - 1;
	hop->part_ns = hop->role == ROLE_HOLDER ? known_ns : own->ns;
	hop->next = lead_of(recording, next->largest);
	hop->next.stack = next->largest->bucket > KST_PREEMPTED ? hop->next.stack : NULL;
	hop->state_ns = next->ns;
	hop->state_whole_ns = hop->part_ns;
	return next;
}

/* The sums know the lock and the futex. All figures are the path's. */
static struct hop hop_at(const struct recording *recording, const struct groups *locks,
			 const struct branch *branch)
{
	struct lead lead = lead_of(recording, branch->largest);
	enum kst_cause cause = lead.cause.id;
	struct hop facts = {}, hop = { lead, .ns = branch->ns, .whole_ns = branch->ns };

	if (hop_find(&facts, recording, locks, lead) && facts.role == ROLE_DIRTIER) {
		facts.ns = branch->ns;
		return facts;
	}
	hop.role = waits_for_cpu(lead.bucket)	? ROLE_PREEMPTOR :
		   cause == KST_FOR_KERNEL_LOCK ? ROLE_HOLDER :
		   kst_cause_has_owner(cause)	? ROLE_OWNER :
						  ROLE_WAKER;
	hop.lock = facts.lock;
	hop.max_waiters = facts.max_waiters;
	hop.futex = facts.futex;
	hop.next.bucket = KST_UNKNOWN;
	return hop;
}

/* False if the timeline has too little of @portion. */
static bool follow(struct chain *chain, const struct recording *recording,
		   const struct groups *locks, const struct portion *portion)
{
	const struct path *path = path_of_thread(recording, portion->thread);
	static guint mark;
	struct groups tops = {};
	const struct branch *branch = NULL;

	mark += MAX_HOPS + 1;
	for_each_entry(struct node, node, path ? path->nodes : NULL) {
		if (node->via || !same_cause(node->cause, portion->cause) ||
		    (node->bucket != portion->bucket && portion->cause.id != KST_FOR_QUEUE))
			continue;
		node->mark = mark;
		branch = add_branch(&tops, "", node, node->total_ns);
	}
	if (!branch || branch->ns < portion->total_ns / 2)
		return false;
	for (chain->end = END_UNKNOWN; branch && chain->end == END_UNKNOWN; chain->nr_hops++) {
		bool closes_cycle = branch->largest->closes_cycle;
		struct hop *hop = &chain->hops[chain->nr_hops];

		if (chain->nr_hops == MAX_HOPS) {
			chain->end = END_LIMIT;
			break;
		}
		*hop = hop_at(recording, locks, branch);
		branch = step_down(hop, recording, path, mark + chain->nr_hops);
		chain->end = closes_cycle ? END_CYCLE : end_of(hop);
	}
	return true;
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
		if (largest->bucket < KST_FIRST_REASON || cause_is_final(largest->cause.id) ||
		    !follow(&chain, recording, &locks, largest)) {
			chain.nr_hops = hop_find(chain.hops, recording, &locks, lead);
			chain.end = end_of(chain.hops);
		}
		if (chain.nr_hops)
			add_chain(chains, &chain);
	}
	return chains;
}
