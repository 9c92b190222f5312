// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/signal.h>

#include "base/active.h"
#include "base/clock.h"
#include "base/error.h"
#include "causes/objects.h"
#include "core/releases.h"
#include "owners.h"
#include "threads/syscall.h"

static struct kst_release_log *logs;

static bool is_writing(void)
{
	int nr = kst_syscall(current);

	return nr == __NR_write || nr == __NR_writev;
}

void kst_owners_waking(struct kst_thread *thread, struct kst_clues *clues)
{
	const struct kst_thread *waker = kst_current();
	u64 now = kst_now();

	if (!waker || !(kst_cause_has_owner(clues->cause) || (clues->timed && clues->series.start)))
		return;
	/* A waiter that gives up wakes those who were queued behind it. */
	if (clues->cause == KST_FOR_FILE_LOCK && task_sigpending(current) &&
	    !(current->flags & PF_EXITING))
		return;
	/* A writer that has been given room passes the rest on to the next. */
	if (clues->cause == KST_FOR_PIPE_WRITE && is_writing()) {
		const struct kst_clues *before = kst_clues_of(waker);

		if (before->cause == KST_FOR_PIPE_WRITE && before->seen) {
			clues->owner = before->owner;
			clues->seen = now;
		}
		return;
	}
	if (clues->lock)
		kst_releases_add(logs, clues->lock, &waker->who, now);
	clues->owner = waker->who;
	clues->seen = now;
}

static void book(struct kst_ledger *ledger, struct kst_owner_entry entry, struct kst_tenure tenure)
{
	entry.owner = kst_party(&tenure.who);
	entry.ns = kst_ledger_clip(ledger, tenure.from, tenure.to);
	entry.max_ns = entry.ns;
	if (entry.ns)
		kst_ledger_add(ledger, KST_OWNERS, KST_OWNER_SHAPE, &entry);
}

void kst_owners_book(struct kst_ledger *ledger, struct kst_thread *thread, u32 why, u64 from,
		     u64 to, bool unfinished)
{
	const struct kst_clues *clues = kst_clues_of(thread);
	struct kst_tenure tenures[KST_RELEASES];
	u32 row = READ_ONCE(thread->row), count;
	struct kst_owner_entry entry = { kst_place(row, kst_thread_bucket(thread), 0),
					 kst_what(why, thread->futex), .count = 1 };
	bool released = !unfinished && thread->by_thread && clues->lock;

	if (!ledger || !row || !ledger->tallies[KST_OWNERS].entries ||
	    (!kst_cause_has_owner(kst_why_cause(why)) && from >= READ_ONCE(thread->since)) ||
	    (!unfinished && kst_mark_time(READ_ONCE(thread->mark)) >= READ_ONCE(ledger->end)))
		return;
	from = kst_booked_from(ledger, thread, from);
	count = clues->lock ? kst_releases_split(logs, clues->lock, from, to, tenures) : 0;
	for (u32 i = 0; i < count; i++) {
		/* It may have released the lock itself, before this wait. */
		if (tenures[i].who.pid != thread->who.pid)
			book(ledger, entry, tenures[i]);
		from = tenures[i].to;
	}
	/* Since the last release it has had one holder, who is known if it was seen after that. */
	if (!released && READ_ONCE(clues->seen) && (!count || READ_ONCE(clues->seen) > from))
		book(ledger, entry, (struct kst_tenure){ from, to, clues->owner });
}

void kst_owners_dirty(struct inode *inode, size_t bytes)
{
	struct kst_ledger *ledger = kst_open_ledger();
	const struct kst_thread *thread = kst_current();
	struct kst_dirtier_entry entry = { kst_place(KST_NO_ROW, KST_IO, 0), .bytes = bytes };

	if (!thread || !ledger || !ledger->tallies[KST_DIRTIERS].entries ||
	    !kst_ledger_is_running(ledger))
		return;
	entry.what = kst_why(KST_FOR_DIRTY, kst_object_of_storage(inode));
	entry.writer = kst_party(&thread->who);
	kst_ledger_add(ledger, KST_DIRTIERS, KST_DIRTIER_SHAPE, &entry);
}

int kst_owners_start(void)
{
	logs = kst_alloc(KST_RELEASE_LOGS, sizeof(*logs));
	return logs ? 0 : kst_fail(-ENOMEM, "no memory to follow the owners of locks");
}

void kst_owners_stop(void)
{
	kst_free(logs);
}
