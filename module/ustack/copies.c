// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses which user stacks to copy for the tool's DWARF unwinder, and copies them.
 *
 * The tables have the exact time of each site: a thread with its kernel stack
 * and its frame-pointer stack. Copies only split that time among the true
 * callers. A site's first wait is copied, and so is each that lasts a period.
 * A shorter one is copied with the probability length / period, and then weighs
 * a period, so its expected weight is its length. The period grows with the
 * site's total, since the split needs only so many copies.
 *
 * A wait that a program ends is drawn once, by its waker, so that both sides
 * are copied for the same waits.
 */
#include <linux/cred.h>
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/sizes.h>

#include "base/active.h"
#include "base/clock.h"
#include "compat/sched.h"
#include "core/ledger.h"
#include "regs.h"
#include "stream.h"
#include "threads/table.h"

#define NR_SITES 32768
#define COPIES_PER_SITE 512
#define SHORTEST_PERIOD_US 2000u
#define LONGEST_PERIOD_US 100000u
/* What a sample counts as when it is drawn. */
#define SAMPLE_NS NSEC_PER_MSEC
#define PATIENCE_MS 2000
/* A copy is made with preemption off, which PREEMPT_RT allows only for so long. */
#define MAX_WORDS ((IS_ENABLED(CONFIG_PREEMPT_RT) ? SZ_8K : KST_COPY_MAX_BYTES) / sizeof(u64))

/* Sites that collide take turns, which costs copies but no accuracy. */
struct site {
	u32 tag;
	u32 total_us;
};

/* What a thread's next copy is to claim, once it runs. */
struct debt {
	u64 blocked; /* the weight of the wait that has ended */
	/* Written by its waker, which holds its pi_lock. */
	u64 offer; /* the weight that the waker drew, */
	bool drawn; /* if it did so for the whole wait */
	bool paired; /* the waker was copied */
} ____cacheline_aligned;

struct kst_stream {
	struct kst_ring *ring;
	struct site sites[NR_SITES];
	struct kst_extra debts;
};

/*
 * A wait's length is known when its thread comes back, but the scheduler's
 * probe still has the previous thread's memory. An interrupt that it raises
 * arrives as soon as the switch is over, before the stack can change.
 */
struct errand {
	struct irq_work work;
	const struct task_struct *task; /* NULL unless one is due */
	unsigned long switches;
	unsigned long pc;
	unsigned long sp;
	struct kst_claim claim;
};

struct kst_stream *kst_stream __read_mostly;

static DEFINE_PER_CPU(struct errand, errands);
static DEFINE_PER_CPU(u64, draws);
static unsigned long patience_ends;

static u64 hash_end(u64 hash, const struct kst_end *end)
{
	return kst_hash_add(kst_hash_add(hash, end->pid), (u64)end->stack << 32 | end->user_stack);
}

static u64 site_hash(const struct kst_claim *claim, enum kst_share share)
{
	u64 hash = hash_end(kst_hash_add(share, claim->detail), &claim->own);

	return kst_hash_add(hash_end(hash, &claim->other), 0);
}

static struct site *site_of(struct kst_stream *stream, u64 hash)
{
	return &stream->sites[kst_hash_slot(hash, NR_SITES - 1)];
}

/* Any context, unlike the kernel's generators. */
static u32 random_below(u32 limit)
{
	u64 seed = this_cpu_inc_return(draws) + ((u64)raw_smp_processor_id() << 48);

	return reciprocal_scale(kst_hash_add(kst_hash_add(kst_hash_add(seed, 0), 0), 0) >> 32,
				limit);
}

/* The weight that a wait of @ns is to be copied with, or 0. */
static u64 draw(struct kst_stream *stream, const struct kst_claim *claim, enum kst_share share,
		u64 ns)
{
	u64 hash = site_hash(claim, share);
	struct site *site = site_of(stream, hash);
	u32 tag = hash | 1;
	u32 total_us = READ_ONCE(site->tag) == tag ? READ_ONCE(site->total_us) : 0;
	u32 period = clamp(total_us / COPIES_PER_SITE, min(total_us, SHORTEST_PERIOD_US),
			   LONGEST_PERIOD_US) *
		     NSEC_PER_USEC;

	WRITE_ONCE(site->tag, tag);
	WRITE_ONCE(site->total_us, min_t(u64, total_us + DIV_ROUND_UP(ns, NSEC_PER_USEC), U32_MAX));
	if (ns >= period)
		return ns;
	return random_below(period) < ns ? period : 0;
}

/* The site's next wait counts as its first again. */
static void lose(struct kst_stream *stream, const struct kst_claim *claim)
{
	for (int share = 0; share < KST_NR_SHARES; share++)
		if (claim->weight[share])
			WRITE_ONCE(site_of(stream, site_hash(claim, share))->tag, 0);
	kst_count(KST_LOST_USER_COPIES);
}

/* Takes the words from @image, or else from the current thread. Preemption is off. */
static bool send(struct kst_stream *stream, const struct kst_claim *claim,
		 const struct pt_regs *regs, const struct kst_image *image)
{
	size_t count = image ? image->nr_words :
			       kst_gather_room(current, current->mm, regs, MAX_WORDS);
	struct kst_copy *copy;

	if (!kst_regs_are_native(regs))
		return false;
	copy = kst_ring_reserve(stream->ring, count);
	if (!copy) {
		lose(stream, claim);
		return false;
	}

	*copy = (struct kst_copy){
		.claim = *claim,
		.time_ns = kst_now(),
		.uid = image ? 0 : __kuid_val(current_euid()),
		.pc = kst_regs_pc(regs),
		.address_mask = kst_strip_user_pac(ULONG_MAX),
		.nr_words = count,
	};
	kst_regs_for_dwarf(copy->regs, regs);
	if (image) {
		copy->map = image->map;
		memcpy(copy->words, image->words, count * sizeof(u64));
	} else {
		copy->nr_words =
			kst_gather(&copy->map, copy->words, count, current, current->mm, regs);
	}
	kst_ring_commit(stream->ring, copy, count);
	kst_count(KST_USER_COPIES);
	return true;
}

static void run_errand(struct irq_work *work)
{
	struct errand *errand = container_of(work, struct errand, work);
	struct kst_stream *stream = READ_ONCE(kst_stream);
	const struct pt_regs *regs = kst_own_regs();

	if (!stream || !errand->task)
		return;
	if (errand->task == current && errand->switches == kst_task_switches(current) && regs &&
	    errand->pc == kst_regs_pc(regs) && errand->sp == regs->sp)
		send(stream, &errand->claim, regs, NULL);
	else
		lose(stream, &errand->claim);
	errand->task = NULL;
}

static void post_errand(struct kst_stream *stream, const struct kst_claim *claim,
			struct task_struct *task)
{
	struct errand *errand = this_cpu_ptr(&errands);
	const struct pt_regs *regs = kst_user_regs(task);

	if (!regs)
		return;
	if (errand->task)
		lose(stream, &errand->claim);
	errand->task = task;
	errand->switches = kst_task_switches(task);
	errand->pc = kst_regs_pc(regs);
	errand->sp = regs->sp;
	errand->claim = *claim;
	irq_work_queue(&errand->work);
}

static struct kst_end end_of(const struct kst_thread *thread)
{
	return (struct kst_end){ thread->who.pid, READ_ONCE(thread->stack),
				 READ_ONCE(thread->user) };
}

static struct kst_end waker_of(const struct kst_thread *thread)
{
	return (struct kst_end){ thread->waker.pid, thread->waker_stack, thread->waker_user };
}

static struct kst_claim claim_of(const struct kst_thread *thread, const struct debt *debt,
				 bool woken)
{
	struct kst_claim claim = { .own = end_of(thread), .tgid = thread->tgid };

	if (woken && kst_active(KST_BLAME)) {
		claim.other = waker_of(thread);
		claim.paired = debt && debt->paired;
	}
	return claim;
}

/* The part of a wait that is booked under the thread's user stack. */
static u64 booked_ns(const struct kst_thread *thread, u64 from, u64 to)
{
	const struct kst_ledger *ledger = kst_open_ledger();

	if (!ledger || !READ_ONCE(thread->row) || READ_ONCE(thread->user) == KST_USER_NONE ||
	    to < from + READ_ONCE(ledger->min_ns))
		return 0;
	return kst_ledger_clip(ledger, from, to);
}

static struct debt *debt_of(struct kst_stream *stream, const struct kst_thread *thread)
{
	return stream ? kst_extra_of(&stream->debts, thread) : NULL;
}

/* @thread's wait of @ns has just ended; with @runs, at a switch to it. Owner. */
void kst_stream_wait(const struct kst_thread *thread, struct task_struct *task,
		     enum kst_bucket bucket, u64 ns, bool runs)
{
	struct kst_stream *stream = READ_ONCE(kst_stream);
	enum kst_share share = kst_is_queued(bucket) ? KST_SHARE_QUEUED : KST_SHARE_BLOCKED;
	struct debt *debt = debt_of(stream, thread);
	struct kst_claim claim = claim_of(thread, debt, bucket != KST_PREEMPTED);

	if (!debt)
		return;
	ns = booked_ns(thread, thread->since - ns, thread->since);
	if (ns && share == KST_SHARE_BLOCKED && debt->drawn && claim.other.user_stack)
		claim.weight[share] = debt->offer;
	else if (ns)
		claim.weight[share] = draw(stream, &claim, share, ns);
	if (!runs) {
		WRITE_ONCE(debt->blocked, claim.weight[KST_SHARE_BLOCKED]);
		return;
	}
	if (READ_ONCE(debt->blocked))
		claim.weight[KST_SHARE_BLOCKED] += xchg(&debt->blocked, 0);
	if (claim.weight[KST_SHARE_BLOCKED] || claim.weight[KST_SHARE_QUEUED])
		post_errand(stream, &claim, task);
}

/* The current thread is waking @woken, which has its stacks. Probes. */
void kst_stream_waker(const struct kst_thread *woken)
{
	struct kst_stream *stream = READ_ONCE(kst_stream);
	const struct kst_ledger *ledger = kst_open_ledger();
	const struct pt_regs *regs = kst_own_regs();
	struct kst_claim claim = { .own = waker_of(woken),
				   .other = end_of(woken),
				   .tgid = current->tgid };
	struct debt *debt = debt_of(stream, woken);
	u64 since = READ_ONCE(woken->since), now = kst_now(), ns = 1;

	if (!debt)
		return;
	debt->drawn = false;
	debt->paired = false;
	if (!ledger || !regs || claim.own.user_stack == KST_USER_NONE)
		return;
	/* Otherwise it has yet to leave its CPU. */
	if (kst_is_blocked(kst_thread_bucket(woken))) {
		ns += kst_ledger_clip(ledger, since, now);
		debt->drawn = true;
	}
	if (now - since < READ_ONCE(ledger->min_ns))
		claim.other = (struct kst_end){ claim.other.pid, KST_STACK_SHORT, KST_USER_NONE };
	debt->offer = draw(stream, &claim, KST_SHARE_WAKER, ns);
	claim.weight[KST_SHARE_WAKER] = debt->offer;
	debt->paired = debt->offer && send(stream, &claim, regs, NULL);
}

/* A sample that fell in the current thread has been booked at @place. Any context. */
void kst_stream_sample(struct pt_regs *interrupted, u64 place, unsigned int event, u64 weight)
{
	const struct pt_regs *regs = user_mode(interrupted) ? interrupted : kst_own_regs();
	struct kst_stream *stream = READ_ONCE(kst_stream);
	struct kst_claim claim = {
		.detail = kst_sample_detail(event, user_mode(interrupted) ? kst_regs_pc(regs) : 0),
		.own = { current->pid, kst_place_stack(place), kst_place_user(place) },
		.tgid = current->tgid,
	};

	if (!stream || !regs || claim.own.user_stack == KST_USER_NONE || !kst_memory_is_own(regs))
		return;
	claim.weight[KST_SHARE_SAMPLE] =
		draw(stream, &claim, KST_SHARE_SAMPLE, SAMPLE_NS) * weight / SAMPLE_NS;
	if (claim.weight[KST_SHARE_SAMPLE])
		send(stream, &claim, regs, NULL);
}

static void send_sleeper(struct kst_thread *thread, const struct kst_image *image)
{
	enum kst_bucket bucket = kst_thread_bucket(thread);
	struct debt *debt = debt_of(kst_stream, thread);
	struct kst_claim claim = claim_of(thread, debt, bucket == KST_RUNQ);

	if (!kst_is_waiting(bucket))
		return;
	claim.weight[KST_SHARE_BLOCKED] = debt ? xchg(&debt->blocked, 0) : 0;
	claim.weight[kst_is_queued(bucket) ? KST_SHARE_QUEUED : KST_SHARE_BLOCKED] +=
		booked_ns(thread, READ_ONCE(thread->since), kst_ledger->end);
	if (!claim.weight[KST_SHARE_BLOCKED] && !claim.weight[KST_SHARE_QUEUED])
		return;

	/* Thousands come at once, and here the tool can be waited for. */
	while (kst_ring_is_crowded(kst_stream->ring) && time_before(jiffies, patience_ends))
		msleep(20);
	preempt_disable();
	send(kst_stream, &claim, &image->regs, image);
	preempt_enable();
}

/* Copies the waits that the end of the window cuts off. Walker. */
void kst_stream_sleepers(void)
{
	patience_ends = jiffies + msecs_to_jiffies(PATIENCE_MS);
	if (kst_stream && kst_active(KST_USER))
		kst_visit_sleepers(send_sleeper, MAX_WORDS);
}

/* From now on, windows that collect user stacks copy them to the ring. Under kst_mutex. */
struct kst_ring *kst_stream_open(void)
{
	struct kst_stream *stream;
	int cpu;

	if (kst_stream)
		return ERR_PTR(-EBUSY);
	stream = kst_alloc(1, sizeof(*stream));
	if (!stream)
		return ERR_PTR(-ENOMEM);
	stream->ring = kst_ring_new();
	if (!stream->ring || kst_extra_start(&stream->debts, sizeof(struct debt))) {
		kst_free(stream->ring);
		kst_free(stream);
		return ERR_PTR(-ENOMEM);
	}
	for_each_possible_cpu(cpu)
		per_cpu(errands, cpu) = (struct errand){ .work = IRQ_WORK_INIT_HARD(run_errand) };
	/* A probe that sees the stream sees it set up. */
	smp_store_release(&kst_stream, stream);
	return stream->ring;
}

/* Under kst_mutex. */
void kst_stream_close(void)
{
	struct kst_stream *stream = kst_stream;
	int cpu;

	WRITE_ONCE(kst_stream, NULL);
	synchronize_rcu();
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu(errands, cpu).work);
	kst_extra_stop(&stream->debts);
	kst_free(stream->ring);
	kst_free(stream);
}
