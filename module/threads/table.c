// SPDX-License-Identifier: GPL-2.0
/* The table of live threads. */
#include "base/config.h"
#include "base/context.h"
#include "base/error.h"
#include "table.h"

struct kst_threads kst_threads __read_mostly;
DEFINE_PER_CPU(struct kst_thread *, kst_running);

void kst_visit_threads(kst_visit_fn *visit, void *data)
{
	lockdep_assert_held(&kst_mutex);

	for (u32 slot = 0; kst_threads.keys && slot <= kst_threads.mask; slot++) {
		struct task_struct *task;

		kst_relax(slot);
		if (READ_ONCE(kst_threads.keys[slot]) == KST_KEY_FREE)
			continue;
		/* A task is buried at its last switch, and freed a grace period after that. */
		rcu_read_lock();
		task = kst_threads_task(&kst_threads, slot);
		if (task)
			visit(&kst_threads.slots[slot], task, data);
		rcu_read_unlock();
	}
}

void *kst_alloc_per_thread(size_t size)
{
	void *array = kst_alloc(kst_threads.mask + 1, size);

	if (!array)
		kst_fail(-ENOMEM, "no memory for the threads' state: lower max_threads");
	return array;
}

/* Events need every thread, however few rows a window is to have. */
u32 kst_threads_wanted(void)
{
	return max_t(u32, kst_config.max_threads, KST_DEFAULT_THREADS) * 3 / 2;
}
