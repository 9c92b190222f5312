// SPDX-License-Identifier: GPL-2.0
/* Reads the user stacks of threads that wait across an edge of the window. Walker. */
#include <linux/mm.h>
#include <linux/sched/mm.h>

#include "base/context.h"
#include "compat/sched.h"
#include "regs.h"
#include "threads/table.h"

static bool read_regs(struct kst_image *image, struct task_struct *task)
{
	struct pt_regs *regs;

	/* RCU keeps a stack mapped that the task still had after the read lock was taken. */
	rcu_read_lock();
	regs = pid_alive(task) ? kst_user_regs(task) : NULL;
	if (regs) {
		image->regs = *regs;
		image->space = kst_space(task);
	}
	rcu_read_unlock();
	return regs;
}

/* False if the task has no program, or ran meanwhile. */
static bool take_image(struct kst_image *image, struct task_struct *task, size_t max_words)
{
	const struct pt_regs *regs = &image->regs;
	unsigned long before = kst_task_switches(task);
	struct mm_struct *mm;
	bool taken;

	/* A task counts its switch before it clears on_cpu; look in the opposite order. */
	smp_rmb();
	mm = kst_task_on_cpu(task) ? NULL : get_task_mm(task);
	if (!mm)
		return false;
	taken = kst_has_program(mm) && read_regs(image, task);
	image->nr_words = 0;
	image->map = (struct kst_copy_map){};
	/* The lock's holder may be the very stall that is being looked for. */
	if (taken && kst_regs_are_native(regs) && mmap_read_trylock(mm)) {
		image->nr_words = kst_gather(&image->map, image->words,
					     kst_gather_room(task, mm, regs, max_words), task, mm,
					     regs);
		mmap_read_unlock(mm);
	}
	mmput_async(mm);
	/* The reads come before the checks. */
	smp_rmb();
	return taken && !kst_task_on_cpu(task) && kst_task_switches(task) == before;
}

struct round {
	kst_image_fn *visit;
	size_t max_words;
	struct kst_image image;
};

static void visit_sleeper(struct kst_thread *thread, struct task_struct *task, void *data)
{
	struct round *round = data;

	if (thread->row && READ_ONCE(thread->stack) != KST_STACK_NEW &&
	    take_image(&round->image, task, round->max_words))
		round->visit(thread, &round->image);
}

/* Visits each thread of the window that is off its CPU. @visit may sleep. */
void kst_visit_sleepers(kst_image_fn *visit, size_t max_words)
{
	struct round *round = kst_alloc(1, sizeof(*round));

	if (!round) {
		kst_count(KST_LOST_USER_STACKS);
		return;
	}
	round->visit = visit;
	round->max_words = max_words;
	kst_visit_tasks(visit_sleeper, round);
	kst_free(round);
}

static void settle(struct kst_thread *thread, const struct kst_image *image)
{
	if (READ_ONCE(thread->user) == KST_USER_NONE)
		cmpxchg(&thread->user, KST_USER_NONE, kst_user_of_image(image));
}

/* Gives a user stack to each thread that was already waiting when the window opened. */
void kst_user_settle(void)
{
	kst_visit_sleepers(settle, KST_COPY_MAX_BYTES / sizeof(u64));
}
