// SPDX-License-Identifier: GPL-2.0
#include "alarms.h"
#include "base/error.h"
#include "threads/table.h"
#include "totals.h"

#define READ_TRIES 4

struct totals {
	u64 serial; /* of the thread that they are about */
	s64 ns[KST_NR_TOTALS];
};

static struct kst_extra all;
static u64 started;

struct exit {
	u64 count; /* of the exits up to this one, or 0 while it is being written */
	struct kst_reading reading;
};

static struct exit *exits;
static atomic64_t nr_exits;

/* Whether faults are told from other work depends on the window, and so must not show here. */
static unsigned int index_of(enum kst_bucket bucket, u64 what)
{
	enum kst_cause cause = kst_cause_in(bucket, what);

	if (cause != KST_FOR_OTHER)
		return cause;
	return bucket == KST_CPU_FAULT ? KST_FOR_WORK : KST_NR_CAUSES + bucket;
}

/* With interrupts off. */
static void add(const struct kst_thread *thread, unsigned int index, s64 ns)
{
	struct totals *totals = kst_extra_of(&all, thread);

	if (unlikely(totals->serial != thread->serial)) {
		memset(totals->ns, 0, sizeof(totals->ns));
		smp_store_release(&totals->serial, thread->serial); /* see kst_totals_read() */
	}
	WRITE_ONCE(totals->ns[index], totals->ns[index] + ns);
}

static u64 booked_ns(u64 from, u64 to)
{
	return to - min(to, max(from, started));
}

void kst_totals_book(const struct kst_thread *thread, enum kst_bucket bucket, u64 what, u64 to)
{
	if (bucket != KST_UNKNOWN)
		add(thread, index_of(bucket, what), booked_ns(READ_ONCE(thread->traced), to));
}

/* For one that stays part of the stretch which it struck. */
void kst_totals_interrupt(const struct kst_thread *thread, enum kst_bucket bucket, u64 what,
			  u32 why, u64 ns)
{
	unsigned long flags;

	local_irq_save(flags);
	add(thread, index_of(bucket, what), -ns);
	add(thread, kst_why_cause(why), ns);
	local_irq_restore(flags);
}

void kst_totals_read(const struct kst_thread *thread, struct task_struct *task,
		     struct kst_reading *reading)
{
	const struct totals *totals = kst_extra_of(&all, thread);

	reading->serial = thread->serial;
	reading->cgroup_id = kst_cgroup_id(task);
	reading->who = thread->who;
	reading->tgid = thread->tgid;
	reading->listeners = kst_listeners_of(thread, task);
	reading->exited = false;
	for (int try = 0; try < READ_TRIES; try++) {
		u64 mark = smp_load_acquire(&thread->mark); /* before what goes with it */
		u64 traced = READ_ONCE(thread->traced);
		/* A page fault moves the mark, and is traced later. */
		u64 from = kst_mark_bucket(mark) > KST_CPU_FAULT ?
				   kst_mark_began(thread, mark, traced) :
				   traced;
		u64 ns = booked_ns(from, kst_now());
		bool has_any = smp_load_acquire(&totals->serial) == thread->serial; /* see add() */

		for (int i = 0; i < KST_NR_TOTALS; i++)
			reading->ns[i] = has_any ? READ_ONCE(totals->ns[i]) : 0;
		if (kst_mark_bucket(mark) != KST_UNKNOWN)
			reading->ns[index_of(kst_mark_bucket(mark), kst_mark_why(thread, mark))] +=
				ns;
		smp_rmb(); /* the totals before the second look */
		if (READ_ONCE(thread->mark) == mark && READ_ONCE(thread->traced) == traced)
			break;
	}
}

void kst_totals_exit(const struct kst_thread *thread, struct task_struct *task)
{
	struct exit *exit;
	u64 count;

	if (!kst_listeners_of(thread, task))
		return;
	count = atomic64_inc_return(&nr_exits);
	exit = &exits[(count - 1) % KST_KEPT_EXITS];
	smp_store_mb(exit->count, 0); /* see kst_totals_read_exit() */
	kst_totals_read(thread, task, &exit->reading);
	exit->reading.exited = true;
	smp_store_release(&exit->count, count); /* likewise */
}

u64 kst_totals_nr_exits(void)
{
	return atomic64_read(&nr_exits);
}

int kst_totals_read_exit(u64 nth, struct kst_reading *reading)
{
	const struct exit *exit = &exits[nth % KST_KEPT_EXITS];
	/* The same count before and after the copy shows that it is whole. */
	u64 count = smp_load_acquire(&exit->count);

	if (count != nth + 1)
		return count <= nth ? -EAGAIN : -ENOENT;
	*reading = exit->reading;
	smp_rmb(); /* see above */
	return READ_ONCE(exit->count) == count ? 0 : -ENOENT;
}

int kst_totals_start(void)
{
	int err = -ENOMEM;

	started = kst_now();
	exits = kst_alloc(KST_KEPT_EXITS, sizeof(*exits));
	if (exits)
		err = kst_extra_start(&all, sizeof(struct totals));
	if (!err)
		return 0;
	kst_free(exits);
	return kst_fail(err, "no memory for the threads' totals");
}

void kst_totals_stop(void)
{
	kst_extra_stop(&all);
	kst_free(exits);
}
