// SPDX-License-Identifier: GPL-2.0
/*
 * Most bios only leave their disk with the thread that submits them. Two kinds are followed
 * further: one that io.max holds back, until it is let go, and an asynchronous one, until it ends.
 * The kernel says that an io_uring waits for I/O even if all that it has in flight is on a socket.
 */
#include <linux/blk_types.h>

#include "base/clock.h"
#include "bios.h"
#include "core/inflight.h"
#include "objects.h"
#include "threads/syscall.h"

#define NR_TICKETS 8192
#define NR_CONTEXTS 512
#define CONTEXT_PROBES 8
/* In place of a descriptor: a thread that polls submits for rings that it does not name. */
#define ANY_RING ULONG_MAX

struct context {
	u64 key;
	struct kst_io io;
};

struct ticket {
	struct kst_io *io;
	bool held;
	bool flies;
};

struct tables {
	struct ticket tickets[NR_TICKETS];
	struct context contexts[NR_CONTEXTS];
};

static struct tables *tables;
static struct kst_inflight slots;
bool kst_bios_followed __read_mostly;
bool kst_io_limit_hidden = IS_ENABLED(CONFIG_BLK_DEV_THROTTLING) && !IS_ENABLED(CONFIG_KPROBES);

/* With @make, it may take over the context that has been quiet for longest. */
static struct kst_io *context_of(const struct task_struct *task, unsigned long handle, bool make)
{
	u64 key = kst_hash_add(kst_hash_add(0, task->tgid), handle);
	struct context *spare = NULL;

	for (u32 probe = 0; probe < CONTEXT_PROBES; probe++) {
		struct context *context =
			&tables->contexts[(kst_hash_slot(key, U32_MAX) + probe) % NR_CONTEXTS];

		if (READ_ONCE(context->key) == key)
			return &context->io;
		if (!atomic_read(&context->io.flying) &&
		    (!spare || READ_ONCE(context->io.submitted) < READ_ONCE(spare->io.submitted)))
			spare = context;
	}
	if (!make || !spare)
		return NULL;
	WRITE_ONCE(spare->key, key);
	return &spare->io;
}

const struct kst_io *kst_io_awaited(struct task_struct *task)
{
	if (!READ_ONCE(kst_bios_followed))
		return NULL;
	return context_of(task, kst_syscall_arg(task, 0), false) ?:
								   context_of(task, ANY_RING, false);
}

/* The context that the current thread is submitting for, or NULL. */
static struct kst_io *submitting_context(void)
{
	int nr = kst_syscall(current);

	if (nr == __NR_io_uring_enter || nr == __NR_io_submit)
		return context_of(current, kst_syscall_arg(current, 0), true);
	if (current->flags & PF_IO_WORKER && str_has_prefix(current->comm, "iou-sqp"))
		return context_of(current, ANY_RING, true);
	return NULL;
}

static void follow(const struct bio *bio, struct ticket ticket, u64 now)
{
	int slot = kst_inflight_add(&slots, bio);

	if (slot == KST_NO_SLOT) {
		kst_count(KST_LOST_CAUSES);
		return;
	}
	tables->tickets[slot] = ticket;
	if (!READ_ONCE(kst_bios_followed))
		WRITE_ONCE(kst_bios_followed, true);
	atomic_add(ticket.held, &ticket.io->held);
	if (ticket.flies && atomic_inc_return(&ticket.io->flying) == 1)
		WRITE_ONCE(ticket.io->busy_since, now);
}

static void note_submission(struct kst_io *io, u32 disk, bool held, u32 limit, u64 now)
{
	if (!io)
		return;
	WRITE_ONCE(io->disk, disk);
	WRITE_ONCE(io->submitted, now);
	if (held)
		WRITE_ONCE(io->limit, limit);
}

static void submit(const struct bio *bio, bool held, u32 limit)
{
	struct kst_thread *thread = kst_thread_of(current);
	struct kst_io *context = submitting_context();
	struct kst_io *own = thread ? &kst_clues_of(thread)->io : NULL;
	u32 disk = kst_object_of_disk(bio->bi_bdev->bd_disk);
	u64 now = kst_now();

	note_submission(own, disk, held, limit, now);
	note_submission(context, disk, held, limit, now);
	if (context || (held && own))
		follow(bio, (struct ticket){ context ?: own, held, context }, now);
}

static int find(const struct bio *bio)
{
	return READ_ONCE(kst_bios_followed) ? kst_inflight_find(&slots, bio) : KST_NO_SLOT;
}

/* A timer also calls this, as it passes a bio on to the next cgroup up. */
void kst_bio_held(const struct bio *bio, const struct cgroup_subsys_state *limit)
{
	if (!in_serving_softirq() && find(bio) == KST_NO_SLOT)
		submit(bio, true, kst_object_of_cgroup(limit));
}

static void advance(int slot, bool done)
{
	struct ticket *ticket = &tables->tickets[slot];

	if (ticket->held) {
		ticket->held = false;
		WRITE_ONCE(ticket->io->released, kst_now());
		atomic_dec(&ticket->io->held);
	}
	if (done && ticket->flies && atomic_dec_and_test(&ticket->io->flying))
		WRITE_ONCE(ticket->io->done, kst_now());
	if (done || !ticket->flies)
		kst_inflight_remove(&slots, slot);
}

void kst_bio_queued(const struct bio *bio)
{
	int slot = find(bio);

	if (slot != KST_NO_SLOT)
		advance(slot, false);
	else if (in_task())
		submit(bio, false, KST_NO_OBJECT);
}

void kst_bio_done(const struct bio *bio)
{
	int slot = find(bio);

	if (slot != KST_NO_SLOT)
		advance(slot, true);
}

int kst_bios_start(void)
{
	kst_bios_followed = false;
	tables = kst_alloc(1, sizeof(*tables));
	return tables ? kst_inflight_init(&slots, NR_TICKETS) : -ENOMEM;
}

/* Also after a start that has failed. */
void kst_bios_stop(void)
{
	kst_inflight_destroy(&slots);
	kst_free(tables);
	tables = NULL;
}
