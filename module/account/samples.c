// SPDX-License-Identifier: GPL-2.0
/* Books a sample, and fires its event. Any context, NMI included. */
#include "causes/classify.h"
#include "events/events.h"
#include "kstack/sampled.h"
#include "samples.h"
#include "threads/selection.h"
#include "threads/table.h"
#include "ustack/stream.h"
#include "ustack/user.h"

/* A fault that fails has no end, so only the stack can tell that one is still going on. */
static enum kst_bucket bucket_of(const struct kst_thread *thread, u32 stack)
{
	enum kst_bucket bucket = kst_running_bucket(thread);

	if (bucket > KST_CPU_FAULT || !READ_ONCE(thread->fault))
		return bucket;
	return kst_cpu_bucket(thread, kst_depot->stacks[stack].marks & KST_MARK_FAULT);
}

static void book(struct kst_ledger *ledger, const struct kst_sample *sample, u64 place, u32 name)
{
	struct kst_sample_entry entry = {
		.place = place,
		.detail = kst_detail(name, 0),
		.ip = sample->ip,
		.kind = kst_sample_kind(sample->event, sample->context, sample->irqs),
		.weight = sample->weight,
		.count = 1,
	};

	kst_ledger_add(ledger, KST_SAMPLES, KST_SAMPLE_SHAPE, &entry);
}

/* The open window, if it takes samples at this moment. */
static struct kst_ledger *sampling_ledger(void)
{
	struct kst_ledger *ledger = kst_open_ledger();

	if (!ledger || !ledger->tallies[KST_SAMPLES].entries || !kst_ledger_is_running(ledger))
		return NULL;
	return ledger;
}

static void deliver(struct kst_sample *sample, struct pt_regs *regs,
		    const struct kst_thread *thread)
{
	struct kst_ledger *ledger = sampling_ledger();
	u32 row = READ_ONCE(thread->row);
	bool in_window = ledger && (current->pid ? row : thread->selected);

	if (!in_window && !trace_sample_enabled())
		return;

	sample->stack = kst_walk_sample(regs, sample->irqs == KST_IRQS_HELD_BACK, &sample->ip);
	if (in_window) {
		u64 place = kst_place(row, row ? bucket_of(thread, sample->stack) : KST_UNKNOWN,
				      sample->stack);
		u32 user = kst_active(KST_USER) ? kst_user_sampled(regs) : KST_USER_NONE;

		place |= kst_with_user(user);
		book(ledger, sample, place, kst_thread_name(thread));
		if (kst_streaming())
			kst_stream_sample(regs, place, sample->event, sample->weight);
	}
	if (trace_sample_enabled())
		trace_sample(thread, current, sample);
}

/* Idle tasks are not followed, and belong to no process or cgroup that can be asked for. */
static noinline void deliver_idle(struct kst_sample *sample, struct pt_regs *regs)
{
	struct kst_thread idle = {
		.who = kst_who_is(NULL, current),
		.selected = kst_filter_is_off(),
	};

	deliver(sample, regs, &idle);
}

void kst_book_sample(struct kst_sample *sample, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_thread_of(current);

	if (thread)
		deliver(sample, regs, thread);
	else if (!current->pid)
		deliver_idle(sample, regs);
}
