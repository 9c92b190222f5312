// SPDX-License-Identifier: GPL-2.0
#include "base/active.h"
#include "base/kick.h"
#include "causes.h"
#include "causes/blocked.h"
#include "causes/clues.h"
#include "causes/limits.h"
#include "causes/search.h"
#include "core/ledger.h"
#include "probes/hooks.h"

static void settle(struct kst_thread *thread, struct task_struct *task, void *data)
{
	/* Every switch from here on changes the mark, so the step fails if this goes stale. */
	u64 mark = smp_load_acquire(&thread->mark);
	enum kst_bucket bucket = kst_mark_bucket(mark);
	u32 why;

	if (kst_is_queued(bucket) && KST_THROTTLES_TASKS && kst_task_throttled(task)) {
		rcu_read_lock();
		kst_limits_queued(thread, task, task_cpu(task), READ_ONCE(thread->since));
		rcu_read_unlock();
	}
	if (!kst_active(KST_REASONS) || !kst_is_blocked(bucket) || kst_mark_why(thread, mark))
		return;
	why = kst_why_sleeps(thread, task, bucket);
	if (why)
		kst_ledger_recause(NULL, thread, &mark, 0, why);
}

void kst_causes_settle(void)
{
	kst_visit_tasks(settle, NULL);
}

/* The mutex may have changed hands since its waiter last looked. */
static void look_again(struct kst_thread *thread, struct task_struct *task, void *data)
{
	if (!kst_is_followed(thread) || !READ_ONCE(thread->watched))
		return;
	if (kst_clues_of(thread)->cause == KST_FOR_MUTEX && !kst_clues_of(thread)->timed &&
	    kst_thread_bucket(thread) == KST_FUTEX)
		kst_why_sleeps(thread, task, KST_FUTEX);
	kst_clues_of(thread)->searched = false;
}

/* For the waits that a reader, or the end of the window, finds unfinished. */
void kst_causes_find_owners(void)
{
	if (!kst_active(KST_OWNERSHIP))
		return;
	kst_visit_tasks(look_again, NULL);
	kst_search_owners(0);
}

/* A wait that a signal or a timeout is going to end has to be looked into before then. */
void kst_causes_search_later(void)
{
	if (!kst_active(KST_OWNERSHIP))
		return;
	kst_set_chore(KST_IN_CHORE);
	if (kst_search_owners(KST_LATER_MS * NSEC_PER_MSEC / 2))
		kst_kick_janitor_later();
	kst_set_chore(KST_CHORE_DONE);
}

/* The ids of their objects would mean others in the next table. */
static void forget(struct kst_thread *thread, struct task_struct *task, void *queued_too)
{
	for (unsigned int i = 1; i < ARRAY_SIZE(thread->details); i++)
		if (*(bool *)queued_too || !kst_is_queued(kst_thread_bucket(thread)))
			WRITE_ONCE(thread->details[i].why, 0);
	WRITE_ONCE(thread->lock_why, 0);
	WRITE_ONCE(thread->reclaim_why, 0);
	WRITE_ONCE(thread->watched, false);
}

void kst_causes_stop_limits(void)
{
	kst_quota_stop();
	kst_visit_threads(forget, &(bool){ true });
}

void kst_causes_stop_reasons(void)
{
	kst_bio_probes_stop();
	kst_visit_threads(forget, &(bool){ false });
}
