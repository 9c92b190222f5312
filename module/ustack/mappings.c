// SPDX-License-Identifier: GPL-2.0
/* Owns the user stacks, and places their frames in files while the process is still there. */
#include <linux/file.h>
#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "base/config.h"
#include "base/error.h"
#include "core/sweep.h"
#include "kstack/walk.h"
#include "stream.h"
#include "threads/table.h"
#include "user.h"

/* Many are two frames deep, since most code has no frame pointers. */
#define AVERAGE_WORDS 11
#define PAUSE_MS 10

struct kst_user *kst_user __read_mostly;

/* For the worker's fields. It is never held across a wait for a process. */
static DEFINE_MUTEX(place_lock);

/* The memory of @space, or NULL if its program has ended. */
static struct mm_struct *get_space(unsigned long space)
{
	struct task_struct *leader, *task;
	struct mm_struct *mm = NULL;

	rcu_read_lock();
	leader = pid_task(find_pid_ns(kst_space_tgid(space), &init_pid_ns), PIDTYPE_TGID);
	if (!leader)
		goto out;
	/* The leader may have exited before the others. */
	for_each_thread(leader, task) {
		mm = get_task_mm(task);
		if (mm)
			break;
	}
	if (mm && (!kst_has_program(mm) || kst_space(task) != space)) {
		mmput_async(mm);
		mm = NULL;
	}
out:
	rcu_read_unlock();
	return mm;
}

static struct kst_spot find_spot(struct kst_user *user, struct vm_area_struct *vma,
				 unsigned long address)
{
	u64 offset = address - vma->vm_start;

	if (!(vma->vm_flags & VM_EXEC))
		return (struct kst_spot){ 0, KST_FILE_UNMAPPED };
	/* A 32-bit process has another image, which must not get the names of this one. */
	if (vma->vm_start == (unsigned long)vma->vm_mm->context.vdso && address > U32_MAX)
		return (struct kst_spot){ offset, KST_FILE_VDSO };
	if (!vma->vm_file || vma_is_anonymous(vma))
		return (struct kst_spot){ 0, KST_FILE_JIT };
	offset += (u64)vma->vm_pgoff << PAGE_SHIFT;
	if (offset > U32_MAX)
		return (struct kst_spot){ 0, KST_FILE_UNMAPPED };
	return (struct kst_spot){ offset, kst_file_id(user, vma) };
}

/* False if it has to be tried again. */
static bool place_stack(struct kst_user *user, struct kst_stack *stack)
{
	const unsigned long *words = user->depot.frames + stack->first;
	struct mm_struct *mm = get_space(words[0]);
	bool busy = mm && !mmap_read_trylock(mm);
	unsigned long last = words[stack->depth - 1];
	u32 marks = KST_MARK_PLACED;

	memset(user->spots + stack->first, 0, stack->depth * sizeof(*user->spots));
	if (mm && !busy) {
		for (unsigned int i = 1; i < stack->depth; i++) {
			struct vm_area_struct *vma = vma_lookup(mm, words[i]);

			if (vma)
				user->spots[stack->first + i] = find_spot(user, vma, words[i]);
		}
		if (last != KST_FRAME_CUT && kst_is_root(mm, last))
			marks |= KST_MARK_ROOTED;
		mmap_read_unlock(mm);
	}
	if (mm)
		mmput_async(mm);
	if (!busy)
		/* Whoever sees the mark sees the spots and their files. */
		smp_store_release(&stack->marks, marks);
	return !busy;
}

/* False if some have to be tried again. */
static bool place_new(struct kst_user *user)
{
	bool all = true;
	unsigned int id;

	mutex_lock(&place_lock);
	for_each_set_bit(id, user->unplaced, user->depot.end) {
		struct kst_stack *stack;

		/* This orders the stack after its bit. A sweep may have freed it since. */
		if (!test_and_clear_bit(id, user->unplaced))
			continue;
		stack = kst_depot_stack(&user->depot, id);
		if (stack && !stack->marks && !place_stack(user, stack)) {
			set_bit(id, user->unplaced);
			all = false;
		}
		cond_resched();
	}
	mutex_unlock(&place_lock);
	return all;
}

static void work_fn(struct work_struct *work)
{
	kst_set_chore(KST_IN_CHORE);
	if (!place_new(kst_user))
		queue_delayed_work(system_highpri_wq, to_delayed_work(work),
				   msecs_to_jiffies(PAUSE_MS));
	kst_set_chore(KST_CHORE_DONE);
}

static DECLARE_DELAYED_WORK(work, work_fn);

/*
 * The tool places what the worker comes too late for. A worker that came at once would preempt a
 * thread for each new stack, and that wait would have another.
 */
static bool can_wait(void)
{
	return IS_ENABLED(CONFIG_PERF_EVENTS) && kst_streaming();
}

/* Probes may hold a run-queue lock, so the worker is woken from an interrupt. */
static void kick_fn(struct irq_work *kick)
{
	if (can_wait())
		queue_delayed_work(system_highpri_wq, &work, msecs_to_jiffies(PAUSE_MS));
	else
		mod_delayed_work(system_highpri_wq, &work, 0);
}

static DEFINE_IRQ_WORK(kick, kick_fn);

/* Any context. */
void kst_user_note_stack(u32 id)
{
	if (!test_and_set_bit(id, kst_user->unplaced) &&
	    !(can_wait() && delayed_work_pending(&work)))
		irq_work_queue(&kick);
}

/* The last step of a sweep. Walker. */
void kst_user_free(struct kst_sweep *sweep)
{
	mutex_lock(&place_lock);
	kst_sweep_free(sweep, NULL);
	mutex_unlock(&place_lock);
}

/* Catches up, for a reader of the open window. Under kst_mutex. */
void kst_user_place(void)
{
	if (kst_user)
		place_new(kst_user);
}

static void release(struct kref *ref)
{
	struct kst_user *user = container_of(ref, struct kst_user, ref);

	for (u32 id = KST_FIRST_FILE; id < user->nr_files; id++) {
		kfree(user->files[id]->name);
		kfree(user->files[id]);
	}
	kst_free(user->spots);
	kst_free(user->unplaced);
	kst_depot_destroy(&user->depot);
	kst_free(user);
}

struct kst_user *kst_user_get(struct kst_user *user)
{
	if (user)
		kref_get(&user->ref);
	return user;
}

void kst_user_put(struct kst_user *user)
{
	if (user)
		kref_put(&user->ref, release);
}

int kst_user_start(void)
{
	struct kst_user *user = kst_alloc(1, sizeof(*user));

	if (user) {
		kref_init(&user->ref);
		user->nr_files = KST_FIRST_FILE;
		if (!kst_depot_init(&user->depot, kst_config.max_stacks / 2, AVERAGE_WORDS))
			user->spots = kst_alloc(user->depot.max_frames, sizeof(*user->spots));
		user->unplaced = kst_alloc(BITS_TO_LONGS(user->depot.end), sizeof(long));
	}
	if (!user || !user->spots || !user->unplaced) {
		kst_user_put(user);
		return kst_fail(-ENOMEM, "no memory for user stacks: lower max_stacks");
	}
	kst_user = user;
	return 0;
}

/* Their ids would mean other stacks in the next window. */
static void forget(struct kst_thread *thread, struct task_struct *task, void *data)
{
	WRITE_ONCE(thread->user, KST_USER_NONE);
	WRITE_ONCE(thread->waker_user, KST_USER_NONE);
}

void kst_user_stop(void)
{
	irq_work_sync(&kick);
	cancel_delayed_work_sync(&work);
	kst_user_place();
	kst_visit_threads(forget, NULL);
	kst_user_put(kst_user);
	kst_user = NULL;
}
