// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"

/* Holders are named only if they are known for more than this part of a lock's waits. */
#define MINOR_HOLDERS 10

/* The time that goes to one party, or to one place. */
struct suspect {
	const char *name;
	u64 ns, estimated_ns;
	struct party party;
	const struct stack *stack;
};

static struct suspect *suspect(struct groups *groups, u64 ns, const char *name)
{
	return groups_add(groups, sizeof(struct suspect), name, ns);
}

static struct suspect *suspect_party(struct groups *groups, u64 ns, struct party party)
{
	struct suspect *found = suspect(groups, ns, text_of("%llu %s", party.pid, party.comm));

	found->party = party;
	return found;
}

/* Zeroed if there is none. */
static struct suspect prime_suspect(const struct groups *groups)
{
	return groups->all ? *(struct suspect *)groups_rank(groups)->pdata[0] : (struct suspect){};
}

static void blame(struct hop *hop, const struct groups *groups)
{
	struct suspect prime = prime_suspect(groups);

	hop->nr_others = groups->all ? groups->all->len - 1 : 0;
	hop->culprit = prime.party;
	hop->part_ns = MIN(prime.ns, hop->ns);
	hop->whole_ns = hop->ns;
	hop->estimated = prime.estimated_ns > prime.ns / 10;
}

static bool is_in(const struct portion *portion, const struct lead *lead)
{
	return portion->thread == lead->thread &&
	       (portion->bucket == lead->bucket ||
		(waits_for_cpu(portion->bucket) && waits_for_cpu(lead->bucket)));
}

static u64 time_for_cause(const struct recording *recording, const struct lead *lead)
{
	u64 ns = 0;

	for_each_portion(portion, recording)
		if (is_in(&portion, lead) &&
		    (!recording->has_causes || same_cause(portion.cause, lead->cause)))
			ns += portion.total_ns;
	return ns;
}

static bool has_frame(const struct stack *stack, const char *name)
{
	g_auto(GStrv) frames = g_strsplit(stack->frames, ";", -1);

	return g_strv_contains((const char *const *)frames, name);
}

static bool only_spins(const struct lock_wait *wait)
{
	return !strcmp(wait->type, "spinlock") || !strcmp(wait->type, "rwlock");
}

/* The part of @thread's waits for mutexes in @caller during which it kept its CPU. */
static double spun_share(const struct recording *recording, const struct thread *thread,
			 const char *caller)
{
	double total_ns = 0, off_ns = recording->has_waits ? 0 : thread->bucket_ns[KST_LOCK];

	for_each_row(const struct lock_wait, lock, recording->lock_waits)
		if (lock->thread == thread && !only_spins(lock) && !strcmp(lock->caller, caller))
			total_ns += lock->total_ns;
	for_each_row(const struct wait, wait, recording->waits)
		if (wait->thread == thread && has_frame(wait->stack, caller) &&
		    (wait->reason == KST_LOCK || strstr(wait->stack->frames, "mutex_lock")))
			off_ns += wait->total_ns;
	return fraction(MAX(total_ns - off_ns, 0), total_ns);
}

/* A mutex's waiter spins while the holder runs, so its wait is part cpu_spin and part lock. */
static const struct lock_wait *largest_lock_wait(const struct recording *recording,
						 const struct lead *lead)
{
	GHashTable *shares = arena_map(g_str_hash, g_str_equal);
	double spinlock_ns = 0, mutex_spin_ns, largest_ns = 0;
	const GArray *waits = recording->lock_waits;
	const struct lock_wait *largest = NULL;
	bool spins = lead->bucket == KST_CPU_SPIN;

	for_each_row(const struct lock_wait, wait, waits)
		if (wait->thread == lead->thread && only_spins(wait))
			spinlock_ns += wait->total_ns;
	mutex_spin_ns = MAX(lead->thread->bucket_ns[KST_CPU_SPIN] - spinlock_ns, 0);

	for_each_row(const struct lock_wait, wait, waits) {
		double ns = wait->total_ns, spun_ns = only_spins(wait) ? ns : 0, *share;

		if (wait->thread != lead->thread ||
		    only_spins(wait) != (spins && spinlock_ns >= mutex_spin_ns))
			continue;
		if (mutex_spin_ns && !strcmp(wait->type, "mutex")) {
			share = g_hash_table_lookup(shares, wait->caller);
			if (!share) {
				share = arena_new(double, 1);
				*share = spun_share(recording, lead->thread, wait->caller);
				g_hash_table_insert(shares, (void *)wait->caller, share);
			}
			spun_ns = MIN(ns * *share, mutex_spin_ns);
		}
		ns = spins ? spun_ns : ns - spun_ns;
		if (ns > largest_ns && (!lead->stack || has_frame(lead->stack, wait->caller))) {
			largest = wait;
			largest_ns = ns;
		}
	}
	return largest;
}

/* The holders are pooled over the lock's waiters, so the thread itself can be among them. */
static void blame_holders(struct hop *hop, const struct lock *lock)
{
	const GPtrArray *holders = groups_rank(&lock->holders);
	const struct holder *prime = NULL;
	u64 bucket_ns[KST_NR_BUCKETS] = {};
	u64 pid = hop->lead.thread->pid ?: G_MAXUINT64;
	enum kst_bucket state;
	u64 nr_holders = 0;

	for_each_entry(const struct holder, holder, holders) {
		if (holder->party.pid == pid)
			continue;
		nr_holders++;
		hop->part_ns += holder->ns;
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			bucket_ns[bucket] += holder->bucket_ns[bucket];
	}
	hop->whole_ns = hop->part_ns + lock->unknown_ns;
	state = largest_bucket(bucket_ns);
	if (hop->part_ns <= hop->whole_ns / MINOR_HOLDERS)
		return;
	/* What a reader did while it held the lock is not always known. */
	if (state != KST_UNKNOWN && bucket_ns[state] <= hop->part_ns / KST_NR_BUCKETS / 2)
		state = KST_UNKNOWN;

	for_each_entry(const struct holder, holder, holders)
		if (holder->party.pid != pid &&
		    (!prime ||
		     (state != KST_UNKNOWN && holder->bucket_ns[state] > prime->bucket_ns[state])))
			prime = holder;
	g_assert(prime);
	hop->culprit = prime->party;
	hop->nr_others = nr_holders - 1;
	if (state == KST_UNKNOWN)
		return;
	hop->next.bucket = state;
	hop->next.stack = prime->blocked[state] ? prime->blocked[state]->stack : NULL;
	hop->state_ns = bucket_ns[state];
	hop->state_whole_ns = hop->part_ns;
}

static bool find_holder(struct hop *hop, const struct recording *recording,
			const struct groups *locks)
{
	const struct lock *lock;

	hop->lock = largest_lock_wait(recording, &hop->lead);
	if (!hop->lock)
		return false;
	lock = find_lock(locks, hop->lock);
	hop->role = ROLE_HOLDER;
	hop->ns = hop->lock->total_ns;
	hop->max_waiters = lock->waiting.waits.max_waiters;
	hop->pooled = lock->shared;
	blame_holders(hop, lock);
	if (hop->next.bucket != KST_UNKNOWN)
		hop->next.cause = plain_cause(hop->next.bucket);
	return true;
}

static bool find_preemptor(struct hop *hop, const struct recording *recording)
{
	const struct thread *thread = hop->lead.thread;
	struct groups groups = {};

	hop->role = ROLE_PREEMPTOR;
	hop->ns = time_for_cause(recording, &hop->lead);
	/* The time that a limit held it has a cause of its own. */
	for_each_row(const struct preemption, row, recording->preemptions)
		if (row->thread == thread &&
		    (row->by.pid || !recording->has_causes ||
		     !text_matches(row->by.comm, "\\[(quota|rt_limit|timer|other)]")))
			suspect_party(&groups, row->total_ns, row->by)->estimated_ns +=
				row->estimated_ns;
	blame(hop, &groups);
	return hop->culprit.comm;
}

/* Fails for a cause that has no owner, and for a condition that was not contended. */
static bool find_owner(struct hop *hop, const struct recording *recording)
{
	const struct cause *cause = &hop->lead.cause;
	struct groups groups = {};

	for_each_row(const struct ownership, row, recording->ownerships) {
		if (row->thread != hop->lead.thread || !same_cause(row->cause, *cause))
			continue;
		suspect_party(&groups, row->total_ns, row->owner);
		hop->futex = row->futex;
	}
	if (!groups.all && !kst_cause_has_owner(cause->id))
		return false;
	hop->role = ROLE_OWNER;
	hop->ns = time_for_cause(recording, &hop->lead);
	blame(hop, &groups);
	return true;
}

/* The shares are of the bytes that were dirtied on the disk. */
static bool find_dirtier(struct hop *hop, const struct recording *recording)
{
	const char *disk = hop->lead.cause.object;
	struct groups groups = {};
	u64 bytes = 0;

	for_each_row(const struct dirtier, row, recording->dirtiers) {
		if (disk && row->disk != disk)
			continue;
		suspect_party(&groups, row->bytes, row->writer);
		bytes += row->bytes;
	}
	hop->role = ROLE_DIRTIER;
	hop->ns = bytes;
	blame(hop, &groups);
	hop->ns = time_for_cause(recording, &hop->lead);
	return true;
}

static bool find_futex_waker(struct hop *hop, const struct recording *recording)
{
	struct groups groups = {};
	const GArray *waits = recording->futex_waits;
	struct suspect futex;

	for_each_row(const struct futex_wait, wait, waits)
		if (wait->thread == hop->lead.thread)
			suspect(&groups, wait->total_ns, wait->addr);
	futex = prime_suspect(&groups);
	if (!futex.ns)
		return false;
	hop->futex = futex.name;
	hop->ns = futex.ns;

	groups = (struct groups){};
	for_each_row(const struct futex_wait, wait, waits)
		if (wait->thread == hop->lead.thread && !strcmp(wait->addr, hop->futex) &&
		    wait->waker.comm)
			suspect_party(&groups, wait->total_ns, wait->waker);
	blame(hop, &groups);
	return true;
}

static bool is_at(const struct wait *wait, const struct lead *lead)
{
	return wait->thread == lead->thread && wait->reason == lead->bucket &&
	       (!lead->stack || wait->stack == lead->stack);
}

static bool find_waker(struct hop *hop, const struct recording *recording)
{
	struct groups groups = {};
	struct suspect place;

	for_each_row(const struct wait, wait, recording->waits)
		if (is_at(wait, &hop->lead) &&
		    (!cause_says_more(hop->lead.cause.id) || wait->cause.id == hop->lead.cause.id))
			suspect(&groups, wait->total_ns, text_of("%llu", wait->stack->id))->stack =
				wait->stack;
	place = prime_suspect(&groups);
	if (!place.ns || !snapshot_section(&recording->snapshot, "wakes"))
		return false;
	hop->lead.stack = place.stack;
	hop->ns = place.ns;

	groups = (struct groups){};
	for_each_row(const struct wake, wake, recording->wakes)
		if (is_at(&wake->wait, &hop->lead))
			suspect_party(&groups, wake->wait.total_ns, wake->waker);
	blame(hop, &groups);
	return true;
}

bool cause_is_final(enum kst_cause cause)
{
	return kst_cause_is_final(cause) && cause != KST_FOR_DISK && cause != KST_FOR_DIRTY &&
	       cause != KST_FOR_TIMER;
}

bool hop_find(struct hop *hop, const struct recording *recording, const struct groups *locks,
	      struct lead lead)
{
	enum kst_bucket bucket = lead.bucket;

	*hop = (struct hop){ .lead = lead, .role = ROLE_WAKER, .next.bucket = KST_UNKNOWN };
	if ((bucket == KST_LOCK || bucket == KST_CPU_SPIN) && find_holder(hop, recording, locks))
		return true;
	if (bucket < KST_FIRST_REASON || cause_is_final(lead.cause.id))
		return false;
	if (lead.cause.id == KST_FOR_DIRTY)
		return find_dirtier(hop, recording);
	if (find_owner(hop, recording))
		return true;
	if (waits_for_cpu(bucket))
		return find_preemptor(hop, recording);
	return (bucket == KST_FUTEX && find_futex_waker(hop, recording)) ||
	       find_waker(hop, recording);
}
