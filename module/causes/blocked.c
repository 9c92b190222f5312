// SPDX-License-Identifier: GPL-2.0
#include <linux/file.h>
#include <linux/sched/mm.h>

#include "base/clock.h"
#include "base/kick.h"
#include "bios.h"
#include "blocked.h"
#include "frames.h"
#include "futex.h"
#include "kstack/stacks.h"
#include "lockinfo.h"
#include "objects.h"
#include "threads/selection.h"

/* Readahead is waited for some time after it was asked for. */
#define RECENT_IO_NS NSEC_PER_SEC

struct sleeper {
	struct kst_thread *thread;
	struct task_struct *task;
	enum kst_bucket bucket;
	unsigned int state;
	const unsigned long *frames;
	unsigned int depth;
	struct file *file; /* that its call names, or NULL */
};

struct kst_extra kst_all_clues;

static bool has_descriptor(int nr)
{
	static const short calls[] = {
		__NR_read,	 __NR_write,	 __NR_pread64, __NR_pwrite64,  __NR_readv,
		__NR_writev,	 __NR_preadv,	 __NR_pwritev, __NR_preadv2,   __NR_pwritev2,
		__NR_fsync,	 __NR_fdatasync, __NR_sendto,  __NR_sendmsg,   __NR_sendmmsg,
		__NR_sendfile,	 __NR_flock,	 __NR_fcntl,   __NR_fallocate, __NR_sync_file_range,
		__NR_getdents64,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(calls); i++)
		if (calls[i] == nr)
			return true;
	return false;
}

static struct inode *inode_of(const struct sleeper *sleeper)
{
	return sleeper->file ? READ_ONCE(sleeper->file->f_inode) : NULL;
}

/* The kernel only says that it waits for I/O, which may be another thread's. */
static u32 why_waits_for_io(const struct sleeper *sleeper)
{
	const struct kst_io *io = &kst_clues_of(sleeper->thread)->io;
	u32 disk = sleeper->bucket == KST_IO ? kst_object_of_storage(inode_of(sleeper)) : 0;
	u64 submitted = READ_ONCE(io->submitted);

	if (atomic_read(&io->held)) {
		kst_watch(sleeper->thread, KST_FOR_IO_LIMIT, 0);
		return kst_why(KST_FOR_IO_LIMIT, READ_ONCE(io->limit));
	}
	/* What it has just submitted may have been held back unseen. */
	if (kst_io_limit_hidden && submitted < sleeper->thread->since)
		return KST_FOR_OTHER;
	if (submitted &&
	    (submitted >= sleeper->thread->since || (!disk && kst_since(submitted) < RECENT_IO_NS)))
		disk = READ_ONCE(io->disk);
	return disk || sleeper->bucket == KST_IO ? kst_why(KST_FOR_DISK, disk) : KST_FOR_OTHER;
}

static u32 why_waits_on_ring(const struct sleeper *sleeper)
{
	const struct kst_io *io = kst_io_awaited(sleeper->task);

	kst_watch(sleeper->thread, KST_FOR_POLL, 0);
	if (!io || !atomic_read(&io->flying))
		return KST_FOR_POLL;
	if (atomic_read(&io->held) == atomic_read(&io->flying))
		return kst_why(KST_FOR_IO_LIMIT, READ_ONCE(io->limit));
	return kst_why(KST_FOR_DISK, READ_ONCE(io->disk));
}

/* Adds the object of a cause that the stack has shown, and prepares to find its owner. */
static u32 add_object(const struct sleeper *sleeper, u32 why)
{
	switch (why) {
	case KST_FOR_DIRTY:
		return kst_why(why, kst_object_of_storage(inode_of(sleeper)));
	case KST_FOR_MEMORY_HIGH:
		return kst_why(why, kst_object_of_memory_high(sleeper->task));
	case KST_FOR_FILE_LOCK:
	case KST_FOR_PIPE_WRITE:
	case KST_FOR_SOCKET_WRITE:
		kst_watch(sleeper->thread, why,
			  why == KST_FOR_FILE_LOCK ? (unsigned long)inode_of(sleeper) : 0);
		if (kst_active(KST_OWNERSHIP) && kst_is_followed(sleeper->thread))
			kst_kick_janitor_later();
		return why == KST_FOR_FILE_LOCK ? kst_why(why, kst_object_of_file(sleeper->file)) :
						  why;
	default:
		return why;
	}
}

/* What needs neither a stack nor the program's memory, or 0. */
static u32 why_at_sight(const struct sleeper *sleeper)
{
	struct task_struct *task = sleeper->task;
	int nr = kst_syscall(task);

	/* A parent in vfork() counts as frozen too. */
	if (sleeper->state & (__TASK_STOPPED | __TASK_TRACED | TASK_FROZEN) ||
	    (kst_task_frozen(task) && sleeper->state & TASK_INTERRUPTIBLE))
		return KST_FOR_STOPPED;
	if (sleeper->bucket == KST_RECLAIM && sleeper->thread->reclaim_depth)
		return sleeper->thread->reclaim_why;
	if (sleeper->bucket == KST_SLEEP && task->flags & PF_KTHREAD)
		return KST_FOR_PARKED;
	if (sleeper->bucket == KST_SLEEP)
		return kst_cause_of_call(nr);
	if (sleeper->bucket == KST_IO && sleeper->state & TASK_INTERRUPTIBLE &&
	    (nr == __NR_io_uring_enter || nr == __NR_io_getevents || nr == __NR_io_pgetevents))
		return why_waits_on_ring(sleeper);
	return 0;
}

static bool waits_for_vfork(const struct sleeper *sleeper)
{
	int nr = kst_syscall(sleeper->task);

	/* Nothing else in these calls is both killable and freezable. */
	if (!(sleeper->state & TASK_FREEZABLE) || sleeper->bucket != KST_BLOCKED)
		return false;
#ifdef __NR_vfork
	if (nr == __NR_vfork)
		return true;
#endif
	return nr == __NR_clone || nr == __NR_clone3;
}

static u32 why_by_stack(const struct sleeper *sleeper)
{
	u32 why = kst_why_of_frames(sleeper->frames, sleeper->depth,
				    sleeper->state & TASK_INTERRUPTIBLE);

	if (sleeper->bucket == KST_RECLAIM && why != KST_FOR_MEMORY_HIGH &&
	    why != KST_FOR_COMPACTION)
		return KST_FOR_OTHER;
	if (why)
		return add_object(sleeper, why);
	if (sleeper->task->in_iowait)
		return why_waits_for_io(sleeper);
	if (waits_for_vfork(sleeper))
		return KST_FOR_CHILD;
		/* On arm64 the call pause() is a ppoll(); on x86 its function can be a bare schedule(). */
#ifdef __NR_pause
	if (kst_syscall(sleeper->task) == __NR_pause)
		return KST_FOR_PARKED;
#endif
	return KST_FOR_OTHER;
}

static u32 why_waits_for_lock(const struct kst_walk *walk, struct task_struct *task)
{
	struct kst_lock_use use = { .names.type = kst_lock_type_in(walk) };

	kst_lock_name(&use, walk, READ_ONCE(task->mm));
	return kst_why(KST_FOR_KERNEL_LOCK, kst_object_of_label(use.names.name));
}

u32 kst_why_blocks_slowly(struct kst_thread *thread, enum kst_bucket bucket, unsigned int state,
			  const unsigned long *here)
{
	struct sleeper sleeper = { thread, current, bucket, state };
	u32 why;

	if (bucket == KST_FUTEX)
		return kst_futex_cause(thread, current, NULL);
	if (bucket == KST_LOCK)
		return thread->lock && thread->lock_why ?
			       thread->lock_why :
			       why_waits_for_lock(kst_walk_here(here), current);
	why = why_at_sight(&sleeper);
	if (why)
		return why;

	if (kst_wants_stack(thread) && thread->stack >= KST_FIRST_STACK) {
		sleeper.frames = kst_depot->frames + kst_depot->stacks[thread->stack].first;
		sleeper.depth = kst_depot->stacks[thread->stack].depth;
	} else {
		const struct kst_walk *walk = kst_walk_here(here);

		sleeper.frames = walk->frames;
		sleeper.depth = walk->depth;
	}
	/* A thread that a signal has ended still has the registers of its last call. */
	if (has_descriptor(kst_syscall(current)) && current->files)
		sleeper.file = kst_own_file(current, kst_syscall_arg(current, 0));
	return why_by_stack(&sleeper);
}

/* For the current thread, which begins to reclaim or, for all that it matters, @compacts. Probes. */
u32 kst_why_reclaims(bool compacts, const unsigned long *here)
{
	const struct kst_walk *walk;

	if (compacts)
		return KST_FOR_COMPACTION;
	walk = kst_walk_here(here);
	if (kst_why_of_frames(walk->frames, walk->depth, false) == KST_FOR_MEMORY_HIGH)
		return kst_why(KST_FOR_MEMORY_HIGH, kst_object_of_memory_high(current));
	return KST_FOR_OTHER;
}

struct wanted_file {
	unsigned int fd;
	struct file *file;
};

static int get_if_wanted(const void *data, struct file *file, unsigned int fd)
{
	struct wanted_file *wanted = (void *)data;

	if (fd == wanted->fd)
		wanted->file = get_file(file);
	return 1;
}

struct file *kst_get_awaited_file(struct task_struct *task)
{
	struct wanted_file wanted = {};

	rcu_read_lock();
	task_lock(task);
	wanted.fd = kst_syscall_arg(task, 0);
	if (has_descriptor(kst_syscall(task)))
		iterate_fd(task->files, wanted.fd, get_if_wanted, &wanted);
	task_unlock(task);
	rcu_read_unlock();
	return wanted.file;
}

static u32 why_waits_for_futex(struct kst_thread *thread, struct task_struct *task)
{
	struct mm_struct *mm = get_task_mm(task);
	u32 why = mm ? kst_futex_cause(thread, task, mm) : 0;

	if (mm)
		mmput_async(mm);
	return why;
}

u32 kst_why_sleeps(struct kst_thread *thread, struct task_struct *task, enum kst_bucket bucket)
{
	struct sleeper sleeper = { thread, task, bucket, READ_ONCE(task->__state) };
	const struct kst_walk *walk;
	u32 why;

	if (bucket == KST_FUTEX)
		return why_waits_for_futex(thread, task);
	rcu_read_lock();
	why = why_at_sight(&sleeper);
	walk = why ? NULL : kst_walk_sleeper(task);
	if (walk && bucket == KST_LOCK) {
		why = why_waits_for_lock(walk, task);
	} else if (walk) {
		sleeper.frames = walk->frames;
		sleeper.depth = walk->depth;
		sleeper.file = kst_get_awaited_file(task);
		why = why_by_stack(&sleeper);
	}
	rcu_read_unlock();
	if (sleeper.file)
		fput(sleeper.file);
	return why;
}
