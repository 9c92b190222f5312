// SPDX-License-Identifier: GPL-2.0
/* Any context, unless it says otherwise. */
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "compat/locks.h"
#include "events/events.h"
#include "kstack/text.h"
#include "lockinfo.h"
#include "threads/table.h"

/* The low bits of an owner word are flags. */
#define OWNER_FLAGS 7ul
#define MAX_WRAPPERS 4

/* The lock that a thread at @walk waits for, where no tracepoint has said so. */
enum kst_lock_type kst_lock_type_in(const struct kst_walk *walk)
{
	static const struct {
		const char *prefix;
		enum kst_lock_type type;
	} entries[] = {
		{ "mutex_lock", KST_MUTEX },	    { "ww_mutex_lock", KST_MUTEX },
		{ "rt_mutex_lock", KST_RT_MUTEX },  { "down_read", KST_RWSEM },
		{ "down_write", KST_RWSEM },	    { "rwsem_down", KST_RWSEM },
		{ "percpu_", KST_PERCPU_RWSEM },    { "down", KST_SEMAPHORE },
		{ "rwbase_write", KST_RWSEM },	    { "rt_spin_lock", KST_RT_SPINLOCK },
		{ "rt_read_lock", KST_RT_RWLOCK },  { "rt_write_lock", KST_RT_RWLOCK },
#ifdef CONFIG_PREEMPT_RT
		{ "rt_mutex_slowlock", KST_MUTEX },
#endif
	};
	unsigned int caller = kst_walk_caller_index(walk);
	char name[32];

	if (!caller)
		return KST_NO_LOCK;
	/* This one waits from outside the scheduler's text. */
	kst_name_at(walk->frames[caller] - 1, name, sizeof(name));
	if (str_has_prefix(name, "percpu_rwsem_wait"))
		return KST_PERCPU_RWSEM;
	kst_name_at(walk->frames[caller - 1] - 1, name, sizeof(name));
	for (unsigned int i = 0; i < ARRAY_SIZE(entries); i++)
		if (str_has_prefix(name + strspn(name, "_"), entries[i].prefix))
			return entries[i].type;
	return KST_NO_LOCK;
}

static u16 memory_lock_name(const void *lock)
{
	struct pglist_data *owner = NULL;
	int node;

#ifdef CONFIG_MEMCG
	/* If the lock is a lruvec's, this is that lruvec's pointer to its node. */
	copy_from_kernel_nofault(
		&owner, lock - offsetof(struct lruvec, lru_lock) + offsetof(struct lruvec, pgdat),
		sizeof(void *));
#endif
	for_each_online_node(node) {
		struct pglist_data *pgdat = NODE_DATA(node);
		unsigned long offset = lock - (void *)pgdat->node_zones;

		if (owner == pgdat || lock == &pgdat->__lruvec.lru_lock)
			return KST_LABEL_LRU_LOCK;
		if (offset < sizeof(pgdat->node_zones) &&
		    offset % sizeof(struct zone) == offsetof(struct zone, lock))
			return KST_LABEL_ZONE_LOCK;
#ifdef CONFIG_SPARSEMEM_VMEMMAP
		/* The only lock that a struct page holds. */
		if (lock >= (void *)pfn_to_page(pgdat->node_start_pfn) &&
		    lock < (void *)pfn_to_page(pgdat_end_pfn(pgdat)))
			return KST_LABEL_PAGE_TABLE_LOCK;
#endif
	}
	return KST_NO_LABEL;
}

static u16 name_by_address(const struct kst_lock_use *use, const struct mm_struct *mm)
{
	u16 name = KST_NO_LABEL;

	if (!use->addr)
		return KST_NO_LABEL;
	if (mm && use->addr == &mm->mmap_lock)
		return KST_LABEL_MMAP_LOCK;
	if (mm && use->addr == &mm->page_table_lock)
		return KST_LABEL_PAGE_TABLE_LOCK;
	if (use->names.type == KST_SPINLOCK || use->names.type == KST_RT_SPINLOCK)
		name = memory_lock_name(use->addr);
	return name ?: kst_label_of_data(use->addr);
}

/* Fills in @use's caller and names from its address and type. @mm is the waiter's, or NULL. */
void kst_lock_name(struct kst_lock_use *use, const struct kst_walk *walk,
		   const struct mm_struct *mm)
{
	unsigned int first = kst_walk_caller_index(walk);
	u16 name = name_by_address(use, mm);

	use->caller = 0;
	use->names.caller = KST_NO_LABEL;
	for (unsigned int i = first; i < min(walk->depth, first + MAX_WRAPPERS); i++) {
		enum kst_role role;

		use->caller = walk->frames[i];
		use->names.caller = kst_label_of_frame(use->caller);
		role = kst_labels[use->names.caller].role;
		if (role == KST_ROLE_TAKES_RQ_LOCK)
			name = KST_LABEL_RQ_LOCK;
		else if (role != KST_ROLE_WRAPS_LOCK)
			break;
	}
	use->names.name = name ?: use->names.caller;
}

/* The same with its stack, which only the event wants. */
void kst_lock_describe(struct kst_lock_use *use, const struct kst_walk *walk,
		       const struct mm_struct *mm)
{
	use->stack = trace_lock_enabled() ? kst_walk_store(walk).id : KST_STACK_LOST;
	kst_lock_name(use, walk, mm);
}

/* For a use whose address was not known when it was described. */
void kst_lock_rename(struct kst_lock_use *use, const struct mm_struct *mm)
{
	use->names.name = name_by_address(use, mm) ?: use->names.caller;
}

/*
 * NULL if the lock is free, or of a type that records no owner. If it has @readers, this is
 * the last that took it, where the kernel records that.
 * The lock may be gone, and its owner is only ever used as a key.
 */
struct kst_thread *kst_lock_holder(const void *lock, enum kst_lock_type type, bool *readers)
{
	bool two_sided = type == KST_RWSEM || type == KST_RT_RWLOCK;
	size_t offset = two_sided ? KST_RWSEM_OWNER : KST_RT_MUTEX_OWNER;
	unsigned long owner = 0;
	u32 count = 0;

	*readers = false;
	if (!kst_lock_has_owner(type))
		return NULL;
	if (type == KST_MUTEX)
		offset = KST_MUTEX_OWNER;

	pagefault_disable();
	__get_kernel_nofault(&owner, lock + offset, unsigned long, gone);
	__get_kernel_nofault(&count, lock, u32, gone);
gone:
	pagefault_enable();
	*readers = two_sided && kst_rwsem_has_readers(count, owner);
	/* On PREEMPT_RT that would be the writer who waits for them. */
	if (owner <= OWNER_FLAGS || (*readers && IS_ENABLED(CONFIG_PREEMPT_RT)))
		return NULL;
	return kst_threads_find(&kst_threads, (void *)(owner & ~OWNER_FLAGS));
}
