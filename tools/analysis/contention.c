// SPDX-License-Identifier: GPL-2.0
#include "analysis/contention.h"

#include <string.h>

#define UNKNOWN_ADDR "0x0"

/* A lock while it is being summed. */
struct draft {
	struct lock lock;
	struct groups callers;
	struct groups holders;
};

enum kst_bucket largest_bucket(const u64 *bucket_ns)
{
	enum kst_bucket largest = 0;

	for (int bucket = 1; bucket < KST_NR_BUCKETS; bucket++)
		if (bucket_ns[bucket] > bucket_ns[largest])
			largest = bucket;
	return bucket_ns[largest] ? largest : KST_UNKNOWN;
}

/* Locks whose address is not known are told apart by name. */
static const char *identity(const struct lock_wait *wait)
{
	return strcmp(wait->addr, UNKNOWN_ADDR) ? wait->addr : wait->name;
}

const struct lock *find_lock(const GPtrArray *locks, const struct lock_wait *wait)
{
	const struct lock *lock;

	for_each_entry(lock, locks)
		if (!strcmp(identity(lock->largest), identity(wait)) &&
		    !strcmp(lock->largest->type, wait->type))
			return lock;
	g_assert_not_reached();
}

static void count_waits(struct waiting *waiting, u64 count, u64 max_ns, u64 max_waiters)
{
	waiting->count += count;
	waiting->max_ns = MAX(waiting->max_ns, max_ns);
	waiting->max_waiters = MAX(waiting->max_waiters, max_waiters);
}

static void add_wait(struct groups *drafts, const struct lock_wait *wait)
{
	u64 ns = wait->waited.total_ns;
	struct draft *draft = groups_add(drafts, ns, "%s %s", wait->type, identity(wait));
	struct lock *lock = &draft->lock;
	struct caller *caller;

	if (!lock->largest) {
		lock->largest = wait;
		draft->callers = groups_new(sizeof(struct caller));
		draft->holders = groups_new(sizeof(struct holder));
	}
	lock->shared |= wait->waited.row != lock->largest->waited.row;
	if (ns > lock->largest->waited.total_ns)
		lock->largest = wait;
	lock->unknown_ns += ns;
	count_waits(&lock->waiting, wait->count, wait->max_ns, wait->max_waiters);

	caller = groups_add(&draft->callers, ns, "%s", wait->caller);
	caller->name = wait->caller;
	count_waits(&caller->waiting, wait->count, wait->max_ns, wait->max_waiters);
}

static void add_holding(struct draft *draft, const struct holding *holding)
{
	struct holder *holder = groups_add(&draft->holders, holding->total_ns, "%llu %s",
					   holding->holder.pid, holding->holder.comm);

	holder->party = holding->holder;
	draft->lock.unknown_ns -= MIN(draft->lock.unknown_ns, holding->total_ns);
	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		const struct holding *before = holder->blocked[bucket];

		holder->bucket_ns[bucket] += holding->bucket_ns[bucket];
		if (holding->stack && bucket >= KST_LOCK &&
		    holding->bucket_ns[bucket] > (before ? before->bucket_ns[bucket] : 0))
			holder->blocked[bucket] = holding;
	}
}

/* Memory gets reused, so a spinlock can have had the address of a lock that records its owner. */
static void add_holdings(const GPtrArray *drafts, const GArray *holdings)
{
	static const char *const owned_types[] = { "mutex", "rt-mutex", "rwsem", NULL };
	GHashTable *by_addr = g_hash_table_new(g_str_hash, g_str_equal);
	const struct holding *holding;
	struct draft *draft;

	for_each_entry(draft, drafts) {
		const struct lock_wait *wait = draft->lock.largest;

		if (g_strv_contains(owned_types, wait->type) &&
		    !g_hash_table_contains(by_addr, wait->addr))
			g_hash_table_insert(by_addr, (void *)wait->addr, draft);
	}
	for_each_row(holding, holdings) {
		draft = g_hash_table_lookup(by_addr, holding->addr);
		if (draft && holding->holder.pid)
			add_holding(draft, holding);
	}
	g_hash_table_unref(by_addr);
}

static void free_lock(void *pointer)
{
	struct lock *lock = pointer;

	g_ptr_array_unref(lock->callers);
	g_ptr_array_unref(lock->holders);
	g_free(lock);
}

GPtrArray *rank_locks(const struct recording *recording)
{
	struct groups drafts = groups_new(sizeof(struct draft));
	const struct lock_wait *wait;
	struct draft *draft;
	GPtrArray *locks;

	for_each_row(wait, recording->culprits->lock_waits)
		add_wait(&drafts, wait);
	locks = groups_rank(&drafts);
	add_holdings(locks, recording->culprits->holdings);
	for_each_entry(draft, locks) {
		draft->lock.callers = groups_rank(&draft->callers);
		draft->lock.holders = groups_rank(&draft->holders);
	}
	g_ptr_array_set_free_func(locks, free_lock);
	return locks;
}

GPtrArray *rank_futexes(const struct recording *recording)
{
	struct groups futexes = groups_new(sizeof(struct futex));
	const struct futex_wait *wait;

	for_each_row(wait, recording->culprits->futex_waits) {
		const struct thread *thread = wait->waited.thread;
		/* A row that sums threads has no process, and must not join another such row. */
		u64 row = thread && thread->tgid ? 0 : wait->waited.row;
		struct futex *futex = groups_add(&futexes, wait->waited.total_ns,
						 "%llu %llu %s %llu %s", thread ? thread->tgid : 0,
						 row, wait->addr, wait->waker.pid,
						 wait->waker.comm);

		if (!futex->largest || wait->waited.total_ns > futex->largest->waited.total_ns)
			futex->largest = wait;
		count_waits(&futex->waiting, wait->count, wait->max_ns, 0);
	}
	return groups_rank(&futexes);
}
