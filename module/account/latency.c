// SPDX-License-Identifier: GPL-2.0
#include <asm/irq_regs.h>

#include "base/clock.h"
#include "causes/clues.h"
#include "causes/objects.h"
#include "compat/sched.h"
#include "compat/timers.h"
#include "interrupts.h"
#include "kstack/stacks.h"
#include "kstack/text.h"
#include "kstack/unmask.h"
#include "latency.h"
#include "pieces.h"

#define NR_DELAYS 8
/* No more frames than these lie between a section's end and the interrupt that it held back. */
#define UNLOCK_FRAMES 8

/* The pointers to the timer and the task are only ever compared. */
struct expiry {
	const struct hrtimer *timer;
	const struct hrtimer_clock_base *base;
	const struct task_struct *task;
	u64 due;
};

struct delay {
	u64 from, to;
	u32 why;
};

struct cpu_log {
	struct expiry expiries[2]; /* the last soft one, and the last hard one */
	struct delay delays[NR_DELAYS];
	u32 nr_delays;
};

static DEFINE_PER_CPU(struct cpu_log, logs);

void kst_latency_timer(const struct hrtimer *timer)
{
	*this_cpu_ptr(&logs.expiries[!!in_hardirq()]) =
		(struct expiry){ timer, timer->base, current,
				 hrtimer_get_expires(timer) - timer->base->offset };
}

void kst_latency_interrupt(u32 why, u64 ns)
{
	u32 nth = this_cpu_inc_return(logs.nr_delays) - 1;
	u64 now = kst_now();

	*this_cpu_ptr(&logs.delays[nth % NR_DELAYS]) = (struct delay){ now - ns, now, why };
}

/* When the timer whose function is running was due, or 0. */
static u64 running_due(void)
{
	const struct expiry *expiry = this_cpu_ptr(&logs.expiries[!!in_hardirq()]);

	return expiry->task == current && READ_ONCE(expiry->base->running) == expiry->timer ?
		       expiry->due :
		       0;
}

/* @cause, with the function in which a section has just ended; or 0 if that was user space. */
static u32 why_ended_at(enum kst_cause cause, const unsigned long *frames, unsigned int depth)
{
	for (unsigned int i = 0; i < depth && frames[i] != KST_FRAME_CUT; i++) {
		u16 label = kst_is_waiting_text(frames[i]) ? KST_NO_LABEL :
							     kst_label_of_frame(frames[i]);

		if (label && kst_labels[label].role != KST_ROLE_REOPENS)
			return kst_why(cause, kst_object_of_label(label));
	}
	return 0;
}

/* In the timer's interrupt: what has kept that from coming, if no other interrupt has. */
static u32 why_held_back(void)
{
	struct kst_walk *walk = kst_walk_scratch();
	struct pt_regs *regs = get_irq_regs();
	unsigned int first = KST_MAX_FRAMES - UNLOCK_FRAMES;

	if (!current->pid || !regs || user_mode(regs) ||
	    kst_unmask_before(instruction_pointer(regs)) == KST_UNMASK_NO)
		return KST_FOR_LATE_TIMER;
	/* A walk ends once it is full. */
	walk->depth = first;
	kst_walk_add(walk, instruction_pointer(regs) + 1);
	kst_walk_callers(walk, regs);
	return why_ended_at(KST_FOR_IRQS_OFF, walk->frames + first, walk->depth - first) ?:
		       KST_FOR_IRQS_OFF;
}

/* Gives [@from, @to] to this CPU's long interrupts, and what they leave of it to @rest. */
static void split(struct kst_pieces *pieces, u64 from, u64 to, u32 rest, bool softirqs_too)
{
	const struct cpu_log *log = this_cpu_ptr(&logs);

	for (u32 i = 0; i < NR_DELAYS; i++) {
		const struct delay *delay = &log->delays[(log->nr_delays + i) % NR_DELAYS];

		if (delay->to <= from || delay->from >= to ||
		    (!softirqs_too && kst_why_cause(delay->why) == KST_FOR_SOFTIRQ))
			continue;
		/* A shorter gap is the way into the interrupt, or out of it. */
		if (delay->from >= from + KST_LONG_INTERRUPT_NS) {
			kst_pieces_turn(pieces, from, rest);
			from = delay->from;
		}
		kst_pieces_turn(pieces, from, delay->why);
		from = delay->to;
	}
	if (to >= from + KST_LONG_INTERRUPT_NS)
		kst_pieces_turn(pieces, from, rest);
}

static void split_sleep(struct kst_thread *thread, u64 due, u64 now)
{
	struct kst_pieces pieces = { thread, READ_ONCE(thread->mark), thread->since };
	struct kst_series *series = &kst_clues_of(thread)->series;
	u64 entered = max(now - min(now, kst_interrupt_so_far()), due);
	u8 ending = thread->ending;

	/* The sleep itself leads to nobody, whoever runs its timer. */
	WRITE_ONCE(thread->ending, KST_ENDED_BY_INTERRUPT);
	kst_pieces_turn(&pieces, due, KST_FOR_LATE_TIMER);
	WRITE_ONCE(thread->ending, ending);
	series->ns -= min(series->ns, now - due);
	if (!in_hardirq())
		return;
	split(&pieces, due, entered, why_held_back(), false);
	if (now >= entered + KST_LONG_INTERRUPT_NS)
		kst_pieces_turn(&pieces, entered,
				kst_why(KST_FOR_HARDIRQ, kst_object_of_text("hrtimer", 0)));
}

/* Under the lock of @task's run queue. */
static s32 ousted_by(const struct task_struct *task)
{
	const struct kst_thread *thread = per_cpu(kst_running, task_cpu(task));
	struct task_struct *running = thread ? kst_thread_task(thread) : NULL;

	if (!running)
		return 0;
	/* A thread of a lower priority keeps the CPU by right while a deadline server runs it. */
	return running->prio > task->prio && test_tsk_need_resched(running) ? running->pid : -1;
}

void kst_latency_woken(struct kst_thread *thread, struct task_struct *task, u64 now)
{
	struct kst_clues *clues = kst_clues_of(thread);
	u64 due = running_due();

	if (due)
		due = min(max(due, thread->since), now);
	clues->wakeup.due = due;
	clues->wakeup.switches = kst_task_switches(task);
	clues->wakeup.ousts = ousted_by(task);
	if (due && now >= due + KST_LONG_INTERRUPT_NS)
		split_sleep(thread, due, now);
}

static bool was_woken(const struct kst_thread *thread, const struct task_struct *task)
{
	return kst_thread_bucket(thread) == KST_RUNQ &&
	       kst_clues_of(thread)->wakeup.switches == (u32)kst_task_switches(task) &&
	       kst_task_switches(task);
}

u64 kst_latency_due(const struct kst_thread *thread, const struct task_struct *task)
{
	return was_woken(thread, task) ? kst_clues_of(thread)->wakeup.due : 0;
}

u32 kst_latency_runs(struct kst_thread *thread, struct task_struct *task, u64 now,
		     const unsigned long *here)
{
	struct kst_pieces pieces = { thread, READ_ONCE(thread->mark), thread->since };
	const struct kst_walk *walk;
	u32 rest = 0;

	if (now < thread->since + KST_LONG_INTERRUPT_NS || !was_woken(thread, task) ||
	    kst_clues_of(thread)->wakeup.ousts != current->pid)
		return 0;
	if (current->pid) {
		walk = kst_walk_here(here);
		rest = why_ended_at(KST_FOR_PREEMPT_OFF, walk->frames, walk->depth);
	}
	/* For an interrupt's time, this would say that it was routine. */
	WRITE_ONCE(thread->by_thread, false);
	split(&pieces, thread->since, now, rest ?: KST_FOR_QUEUE, true);
	kst_pieces_weigh(&pieces, now);
	return pieces.longest_why;
}

/* The ids of their objects would mean others in the next table. */
void kst_latency_start(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(logs, cpu) = (struct cpu_log){};
}
