/* SPDX-License-Identifier: GPL-2.0 */
/* Reads which system call a task is in. Futex and AIO waits have no tracepoint to tell. */
#ifndef KSTALL_THREADS_SYSCALL_H
#define KSTALL_THREADS_SYSCALL_H

#include <linux/compat.h>
#include <linux/sched/task_stack.h>
#include <linux/unistd.h>

#include "compat/task.h"

/* Numbers that both architectures share, and that older headers lack. */
#define KST_NR_FUTEX_WAITV 449
#define KST_NR_FUTEX_WAIT 455
/* Those of 32-bit programs. */
#define KST_NR32_RESTART 0
#define KST_NR32_FUTEX 240
#define KST_NR32_FUTEX_TIME64 422
#define KST_NR32_IO_GETEVENTS (IS_ENABLED(CONFIG_X86) ? 247 : 245)
#define KST_NR32_IO_SUBMIT (KST_NR32_IO_GETEVENTS + 1)
#define KST_NR32_IO_PGETEVENTS (IS_ENABLED(CONFIG_X86) ? 385 : 399)
#define KST_NR32_IO_PGETEVENTS_TIME64 416

#define KST_NO_SYSCALL (-1)
#define KST_OTHER_SYSCALL INT_MAX

static __always_inline struct pt_regs *kst_regs_on(void *stack)
{
#ifdef CONFIG_X86
	stack -= TOP_OF_KERNEL_STACK_PADDING;
#endif
	return (struct pt_regs *)(stack + THREAD_SIZE) - 1;
}

/* False for a kernel thread, and for a worker such as io_uring's, whose registers are its creator's. */
static __always_inline bool kst_has_user_regs(const struct task_struct *task)
{
	return !(task->flags & (PF_KTHREAD | KST_PF_WORKER));
}

static inline struct pt_regs *kst_user_regs(struct task_struct *task)
{
	/* Read once: a task other than the current one can exit and drop its stack. */
	void *stack = READ_ONCE(task->stack);

	return kst_has_user_regs(task) && stack ? kst_regs_on(stack) : NULL;
}

static inline bool kst_in_compat_syscall(struct task_struct *task)
{
#ifdef CONFIG_X86
	return task_thread_info(task)->status & TS_COMPAT;
#else
	return is_compat_thread(task_thread_info(task));
#endif
}

static inline int kst_native_syscall(int compat_nr)
{
	switch (compat_nr) {
	case KST_NR32_RESTART:
		return __NR_restart_syscall;
	case KST_NR32_FUTEX:
	case KST_NR32_FUTEX_TIME64:
		return __NR_futex;
	case KST_NR32_IO_GETEVENTS:
	case KST_NR32_IO_PGETEVENTS:
	case KST_NR32_IO_PGETEVENTS_TIME64:
		return __NR_io_getevents;
	case KST_NR32_IO_SUBMIT:
		return __NR_io_submit;
	default:
		/* From pidfd_send_signal on, all ABIs number their calls alike. */
		return compat_nr >= __NR_pidfd_send_signal ? compat_nr : KST_OTHER_SYSCALL;
	}
}

/* The native number of the call, or KST_NO_SYSCALL in a fault, interrupt or kernel thread. */
static inline int kst_syscall(struct task_struct *task)
{
	/* As in kst_user_regs(), whose result the compiler would test again. */
	void *stack = READ_ONCE(task->stack);
	struct pt_regs *regs = kst_regs_on(stack);
	int nr;

	if (!kst_has_user_regs(task) || !stack)
		return KST_NO_SYSCALL;
#ifdef CONFIG_X86
	nr = regs->orig_ax;
	if (nr > 0)
		nr &= ~__X32_SYSCALL_BIT;
#else
	nr = regs->syscallno;
#endif
	if (nr < 0)
		return KST_NO_SYSCALL;
	return unlikely(kst_in_compat_syscall(task)) ? kst_native_syscall(nr) : nr;
}

static __always_inline unsigned long kst_native_arg(const struct pt_regs *regs, int n)
{
#ifdef CONFIG_X86
	const unsigned long args[] = { regs->di, regs->si, regs->dx, regs->r10, regs->r8 };

	return args[n];
#else
	return n ? regs->regs[n] : regs->orig_x0;
#endif
}

/* Argument @n, from 0 to 4, of the call that @task is in. */
static __always_inline unsigned long kst_syscall_arg(struct task_struct *task, int n)
{
	struct pt_regs *regs = kst_user_regs(task);

#ifdef CONFIG_X86
	if (regs && unlikely(kst_in_compat_syscall(task))) {
		const u32 args[] = { regs->bx, regs->cx, regs->dx, regs->si, regs->di };

		return args[n];
	}
#endif
	return regs ? kst_native_arg(regs, n) : 0;
}

/* The futex that @task is blocked on, or 0 if it waits for several. */
static inline unsigned long kst_futex_address(struct task_struct *task)
{
	int nr = kst_syscall(task);

	if (nr == __NR_restart_syscall)
		return (__force unsigned long)READ_ONCE(task->restart_block.futex.uaddr);
	return nr == __NR_futex || nr == KST_NR_FUTEX_WAIT ? kst_syscall_arg(task, 0) : 0;
}

#endif
