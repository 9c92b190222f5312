/* SPDX-License-Identifier: GPL-2.0 */
/* What a thread's user registers say, on each architecture. Any context. */
#ifndef KSTALL_USTACK_REGS_H
#define KSTALL_USTACK_REGS_H

#include <linux/ptrace.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "threads/syscall.h"
#include "user.h"

/* How far above the stack pointer a stack may go on. */
#define KST_STACK_REACH SZ_8M

#ifdef CONFIG_X86

#define KST_RED_ZONE 128

static inline bool kst_regs_are_native(const struct pt_regs *regs)
{
	return regs->cs == __USER_CS; /* NOLINT(*.NullDereference) */
}

static inline unsigned long kst_regs_pc(const struct pt_regs *regs)
{
	return regs->ip;
}

static inline unsigned long kst_regs_fp(const struct pt_regs *regs)
{
	return regs->bp;
}

static inline unsigned long kst_strip_user_pac(unsigned long address)
{
	return address;
}

static inline unsigned long kst_regs_link(const struct pt_regs *regs)
{
	return 0;
}

static inline unsigned long kst_thread_pointer(const struct task_struct *task)
{
	return task->thread.fsbase;
}

static inline void kst_regs_for_dwarf(u64 *to, const struct pt_regs *r)
{
	const u64 regs[] = { r->ax, r->dx, r->cx,  r->bx,  r->si,  r->di,  r->bp,  r->sp,
			     r->r8, r->r9, r->r10, r->r11, r->r12, r->r13, r->r14, r->r15 };

	memcpy(to, regs, sizeof(regs));
}

#else

#define KST_RED_ZONE 0
/* A system call's wrapper is smaller than this. */
#define KST_WRAPPER_SIZE 256

static inline bool kst_regs_are_native(const struct pt_regs *regs)
{
	return !compat_user_mode(regs);
}

static inline unsigned long kst_regs_pc(const struct pt_regs *regs)
{
	return regs->pc;
}

static inline unsigned long kst_regs_fp(const struct pt_regs *regs)
{
	return regs->regs[29];
}

static inline unsigned long kst_strip_user_pac(unsigned long address)
{
	return address & (BIT(vabits_actual) - 1);
}

/*
 * A system call's wrapper seldom has a frame record, so its caller is only in
 * the link register. One that has made a call itself has left an address of its
 * own there, shortly before the system call. 0 if the register is of no use.
 */
static inline unsigned long kst_regs_link(const struct pt_regs *regs)
{
	unsigned long link = kst_strip_user_pac(regs->regs[30]);

	return in_syscall(regs) && regs->pc - link >= KST_WRAPPER_SIZE ? link : 0;
}

static inline unsigned long kst_thread_pointer(const struct task_struct *task)
{
	return task->thread.uw.tp_value;
}

static inline void kst_regs_for_dwarf(u64 *to, const struct pt_regs *regs)
{
	memcpy(to, regs->regs, sizeof(regs->regs));
	to[ARRAY_SIZE(regs->regs)] = regs->sp;
}

#endif

static __always_inline bool kst_runs_program(void)
{
	return kst_has_program(current->mm) && kst_has_user_regs(current);
}

/* The current thread's, or NULL if it has no program to show. */
static __always_inline struct pt_regs *kst_own_regs(void)
{
	return kst_runs_program() ? task_pt_regs(current) : NULL;
}

/* False where an NMI has struck while the CPU changes page tables. */
static inline bool kst_memory_is_own(const struct pt_regs *regs)
{
	char byte;

	return !in_nmi() || !copy_from_user_nofault(&byte, (void __user *)regs->sp, sizeof(byte));
}

/* Where a copy of the stack starts. An epilogue's registers are still found in the red zone. */
static inline unsigned long kst_stack_base(const struct pt_regs *regs)
{
	return ALIGN_DOWN(regs->sp, sizeof(u64)) - KST_RED_ZONE; /* NOLINT(*.NullDereference) */
}

#endif
