// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"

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
	return text_of("%s %s", wait->type, strcmp(wait->addr, "0x0") ? wait->addr : wait->name);
}

const struct lock *find_lock(const struct groups *locks, const struct lock_wait *wait)
{
	return groups_find(locks, identity(wait));
}

static void *add_waits(struct groups *groups, size_t size, const char *name, u64 ns,
		       const struct waits *waits)
{
	struct waiting *waiting = groups_add(groups, size, name, ns);

	waiting->waits.count += waits->count;
	waiting->waits.max_ns = MAX(waiting->waits.max_ns, waits->max_ns);
	waiting->waits.max_waiters = MAX(waiting->waits.max_waiters, waits->max_waiters);
	return waiting;
}

static void add_holding(struct lock *lock, const struct holding *holding)
{
	const char *key = text_of("%llu %s", holding->holder.pid, holding->holder.comm);
	struct holder *holder = groups_add(&lock->holders, sizeof(*holder), key, holding->total_ns);

	holder->party = holding->holder;
	lock->unknown_ns -= MIN(lock->unknown_ns, holding->total_ns);
	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		const struct holding *before = holder->blocked[bucket];

		holder->bucket_ns[bucket] += holding->bucket_ns[bucket];
		if (holding->stack && bucket >= KST_LOCK &&
		    holding->bucket_ns[bucket] > (before ? before->bucket_ns[bucket] : 0))
			holder->blocked[bucket] = holding;
	}
}

/* Memory gets reused, so a spinlock can have had the address of a lock that records its owner. */
static struct lock *owned_lock_at(const struct groups *locks, const char *addr)
{
	static const char *const types[] = { "mutex", "rt-mutex", "rwsem" };
	struct lock *largest = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		g_autofree char *key = g_strconcat(types[i], " ", addr, NULL);
		struct lock *lock = groups_find(locks, key);

		if (lock && (!largest || lock->waiting.ns > largest->waiting.ns))
			largest = lock;
	}
	return largest;
}

struct groups sum_locks(const struct recording *recording)
{
	struct groups locks = {};
	struct lock *lock;

	for_each_row(const struct lock_wait, wait, recording->lock_waits) {
		lock = add_waits(&locks, sizeof(*lock), identity(wait), wait->total_ns,
				 &wait->waits);
		lock->shared |= lock->largest && wait->thread != lock->largest->thread;
		if (!lock->largest || wait->total_ns > lock->largest->total_ns)
			lock->largest = wait;
		lock->unknown_ns += wait->total_ns;
		add_waits(&lock->callers, sizeof(struct waiting), wait->caller, wait->total_ns,
			  &wait->waits);
	}
	for_each_row(const struct holding, holding, recording->holdings) {
		lock = owned_lock_at(&locks, holding->addr);
		if (lock && holding->holder.comm)
			add_holding(lock, holding);
	}
	return locks;
}

struct groups sum_futexes(const struct recording *recording)
{
	struct groups futexes = {};

	for_each_row(const struct futex_wait, wait, recording->futex_waits) {
		const struct thread *thread = wait->thread ?: &(struct thread){};
		/* A row that sums threads has no process, and must not join another such row. */
		const char *key = text_of("%llu %llu %s %llu %s", thread->tgid,
					  thread->tgid ? 0 : thread->row, wait->addr,
					  wait->waker.pid, wait->waker.comm ?: "");
		struct futex *futex =
			add_waits(&futexes, sizeof(*futex), key, wait->total_ns, &wait->waits);

		if (!futex->largest || wait->total_ns > futex->largest->total_ns)
			futex->largest = wait;
	}
	return futexes;
}
