// SPDX-License-Identifier: GPL-2.0
/*
 * Times block I/O, and remembers who submitted it. Any context.
 *
 * A bio gets a ticket when it is submitted. When a request is first issued, it
 * takes over the oldest ticket of its bios, however they were merged into it.
 * On a device without requests, the bio keeps its ticket until it completes.
 */
#include <linux/blk-mq.h>
#include <linux/kprobes.h>

#include <trace/events/block.h>

#include "base/context.h"
#include "base/error.h"
#include "base/hooks.h"
#include "block.h"
#include "core/inflight.h"
#include "events/events.h"
#include "events/subject.h"

/* A request of 32 MiB in single pages. */
#define MAX_BIOS 8192

enum stage {
	THROTTLED, /* a bio that a worker may go on to queue */
	QUEUED,
	PIECE, /* split off a bio, whose own completion stands for it */
	ISSUED,
	PARTLY_DONE,
};

struct ticket {
	struct kst_subject owner;
	u64 submitted;
	u64 issued;
	u32 bytes;
	u8 op;
	u8 stage;
	bool needs_no_request; /* so it is on its device once it is queued */
	bool began_before; /* the hooks did, so its owner is not known */
	char disk[KST_DISK_NAME_LEN];
};

static struct kst_inflight table;
static struct ticket *tickets;
static u64 timed_since;

static struct ticket *find(const void *object)
{
	int slot = kst_inflight_find(&table, object);

	return slot == KST_NO_SLOT ? NULL : &tickets[slot];
}

static struct ticket *give(const void *object, const struct ticket *model, enum stage stage)
{
	int slot = kst_inflight_find(&table, object);

	if (slot == KST_NO_SLOT)
		slot = kst_inflight_add(&table, object);
	if (slot == KST_NO_SLOT) {
		kst_count(KST_LOST_REQUESTS);
		return NULL;
	}
	tickets[slot] = *model;
	tickets[slot].stage = stage;
	return &tickets[slot];
}

static void drop(struct ticket *ticket)
{
	/* A census may find the slot taken again before it is filled. */
	WRITE_ONCE(ticket->stage, THROTTLED);
	kst_inflight_remove(&table, ticket - tickets);
}

static const char *op_name(enum req_op op)
{
	switch (op) {
	case REQ_OP_READ:
		return "read";
	case REQ_OP_WRITE:
	case REQ_OP_ZONE_APPEND:
		return "write";
	case REQ_OP_FLUSH:
		return "flush";
	case REQ_OP_DISCARD:
	case REQ_OP_SECURE_ERASE:
		return "discard";
	case REQ_OP_WRITE_ZEROES:
		return "write_zeroes";
	default:
		return "other";
	}
}

/* @census is 0 for I/O that has ended. */
static void report(u32 census, const struct ticket *ticket)
{
	u64 ns = kst_since(ticket->issued);
	u64 queue_ns = max_t(s64, ticket->issued - ticket->submitted, 0);
	const char *op = op_name((__force enum req_op)ticket->op);

	if (census || ticket->began_before)
		trace_block_io_cut(census, &ticket->owner, ns, queue_ns, ticket->disk, op,
				   ticket->bytes);
	else
		trace_block_io(&ticket->owner, ns, queue_ns, ticket->disk, op, ticket->bytes);
}

void kst_block_census(u32 census)
{
	for (u32 slot = 0; slot <= table.mask; slot++) {
		struct ticket copy;

		kst_relax(slot);
		if (!READ_ONCE(table.keys[slot]))
			continue;
		copy = tickets[slot];
		if (copy.stage >= ISSUED || (copy.stage == QUEUED && copy.needs_no_request))
			report(census, &copy);
	}
}

static struct ticket *admit(const struct bio *bio, enum stage stage)
{
	struct ticket fresh = { .owner = kst_subject_now(), .submitted = kst_now() };

	return give(bio, &fresh, stage);
}

/* A cgroup's I/O limit holds a bio back before any tracepoint has seen it. */
static int on_throttle(struct kprobe *probe, struct pt_regs *regs)
{
	struct bio *bio = (void *)regs_get_kernel_argument(regs, 0);

	if (!bio_flagged(bio, BIO_TRACE_COMPLETION))
		admit(bio, THROTTLED);
	return 0;
}

static void on_queue(void *data, struct bio *bio)
{
	bool only_flushes = bio->bi_opf & REQ_PREFLUSH && !bio->bi_iter.bi_size;
	struct ticket *ticket;

	kst_probe_enter();
	ticket = find(bio);
	if (!ticket || ticket->stage != THROTTLED)
		ticket = admit(bio, QUEUED);
	if (ticket) {
		ticket->stage = QUEUED;
		ticket->issued = kst_now();
		ticket->bytes = bio->bi_iter.bi_size;
		ticket->op = (__force u8)(only_flushes ? REQ_OP_FLUSH : bio_op(bio));
		ticket->needs_no_request = !queue_is_mq(bio->bi_bdev->bd_disk->queue);
		if (ticket->needs_no_request)
			memcpy(ticket->disk, bio->bi_bdev->bd_disk->disk_name, KST_DISK_NAME_LEN);
	}
	kst_probe_exit();
}

static void on_split(void *data, struct bio *piece, unsigned int rest_sector)
{
	/* Device-mapper passes the rest, not a piece. A piece is chained to its parent. */
	struct ticket *parent =
		rest_sector == (u32)piece->bi_iter.bi_sector ? NULL : find(piece->bi_private);

	if (parent)
		give(piece, parent, PIECE);
}

static void on_bio_complete(void *data, struct request_queue *queue, struct bio *bio)
{
	struct ticket *ticket = find(bio);

	if (!ticket)
		return;
	/* Where there are requests, a bio gets here only if it never became one. */
	if (ticket->stage == QUEUED && !queue_is_mq(queue)) {
		memcpy(ticket->disk, bio->bi_bdev->bd_disk->disk_name, KST_DISK_NAME_LEN);
		report(0, ticket);
	}
	drop(ticket);
}

/* The request's ticket, which it takes from its bios the first time. */
static struct ticket *ticket_of(const struct request *request)
{
	struct ticket oldest = { .submitted = U64_MAX };
	const struct bio *bio = request->bio;

	for (int i = 0; bio && i < MAX_BIOS; i++, bio = bio->bi_next) {
		struct ticket *ticket = find(bio);

		if (!ticket)
			continue;
		if (ticket->submitted < oldest.submitted)
			oldest = *ticket;
		drop(ticket);
	}
	return oldest.submitted == U64_MAX ? find(request) : give(request, &oldest, QUEUED);
}

static bool is_cache_flush(const struct request *request)
{
	return req_op(request) == REQ_OP_FLUSH && request->rq_flags & RQF_FLUSH_SEQ;
}

/* The block layer makes a flush itself, with the tag of the first request that waits for it. */
static struct ticket *ticket_of_flush(const struct request *flush)
{
	bool scheduled = flush->internal_tag >= 0;
	const struct blk_mq_tags *tags = scheduled ? flush->mq_hctx->sched_tags :
						     flush->mq_hctx->tags;
	unsigned int tag = scheduled ? flush->internal_tag : flush->tag;
	struct ticket *waiter;

	if (!tags || tag >= tags->nr_tags || !tags->static_rqs[tag])
		return NULL;
	waiter = ticket_of(tags->static_rqs[tag]);
	return waiter ? give(flush, waiter, QUEUED) : NULL;
}

/* NULL unless the request is older than the hooks. */
static struct ticket *adopt(struct request *request)
{
	struct ticket early = {
		.owner = { .who.comm.text = "[unknown]", .selected = kst_filter_is_off() },
		.submitted = timed_since,
		.began_before = true,
	};

	if (blk_rq_is_passthrough(request) || !request->start_time_ns ||
	    request->start_time_ns >= timed_since)
		return NULL;
	return give(request, &early, QUEUED);
}

static void issue(struct ticket *ticket, const struct request *request, u64 now)
{
	ticket->issued = now;
	ticket->bytes = blk_rq_bytes(request);
	ticket->op = (__force u8)req_op(request);
	ticket->needs_no_request = false;
	if (request->q->disk)
		memcpy(ticket->disk, request->q->disk->disk_name, KST_DISK_NAME_LEN);
	ticket->stage = ISSUED;
}

static void on_issue(void *data, struct request *request)
{
	struct ticket *ticket;

	if (blk_rq_is_passthrough(request))
		return;
	ticket = is_cache_flush(request) ? ticket_of_flush(request) : ticket_of(request);
	if (!kst_is_whole(!ticket))
		ticket = adopt(request);
	/* A requeued request starts again, unless the device has done some of it. */
	if (ticket && ticket->stage != PARTLY_DONE)
		issue(ticket, request, kst_now());
}

static void on_complete(void *data, struct request *request, blk_status_t error, unsigned int bytes)
{
	struct ticket *ticket = find(request) ?: ticket_of(request);

	if (!ticket && (bytes || is_cache_flush(request))) {
		ticket = adopt(request);
		if (ticket)
			issue(ticket, request, timed_since);
	}
	if (!ticket)
		return;
	if (bytes < blk_rq_bytes(request)) {
		if (ticket->stage == ISSUED && bytes)
			ticket->stage = PARTLY_DONE;
		return;
	}
	if (ticket->stage >= ISSUED)
		report(0, ticket);

	/* A write that goes with a flush completes twice, and may yet need its owner. */
	if (request->rq_flags & RQF_FLUSH_SEQ && !is_cache_flush(request)) {
		ticket->stage = QUEUED;
		ticket->submitted = kst_now();
	} else {
		drop(ticket);
	}
}

static struct kst_hook block_hooks[] = {
	KST_HOOK(block_rq_complete, on_complete), KST_HOOK(block_bio_complete, on_bio_complete),
	KST_HOOK(block_rq_issue, on_issue),	  KST_HOOK(block_split, on_split),
	KST_HOOK(block_bio_queue, on_queue),
};

static struct kst_hooks hooks = KST_HOOKS(block_hooks, false);
static struct kprobe throttle_probe;

static void free_tickets(void)
{
	tracepoint_synchronize_unregister();
	kst_inflight_destroy(&table);
	kst_free(tickets);
	tickets = NULL;
}

int kst_block_start(void)
{
	int err;

	timed_since = kst_now();
	if (!kst_inflight_init(&table, kst_threads.nr_slots * 3 / 2))
		tickets = kst_alloc(table.mask + 1, sizeof(*tickets));
	err = tickets ? kst_hooks_attach(&hooks) :
			kst_fail(-ENOMEM, "no memory to follow block I/O: lower max_threads");
	if (err) {
		free_tickets();
		return err;
	}

	/* Without it, a throttled bio belongs to the worker that lets it go. */
	kst_kprobe_attach(&throttle_probe, "__blk_throtl_bio", on_throttle);
	return 0;
}

void kst_block_stop(void)
{
	kst_kprobe_detach(&throttle_probe);
	kst_hooks_detach(&hooks);
	free_tickets();
}
