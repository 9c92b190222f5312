/* SPDX-License-Identifier: GPL-2.0 */
/* Captures kernel stacks for the probes, and stores them. */
#ifndef KSTALL_KSTACK_STACKS_H
#define KSTALL_KSTACK_STACKS_H

#include <linux/kref.h>

#include "labels.h"
#include "walk.h"

struct kst_sweep;

struct kst_stacks {
	struct kst_depot depot;
	struct kst_label *labels;
	struct kref ref;
	struct list_head node;
};

/* Where a thread is. @caller and @marks are right even if the stack could not be stored. */
struct kst_stack_ref {
	unsigned long caller;
	u32 id;
	u32 marks;
};

/* Valid while KST_DEPOT is active. */
extern struct kst_depot *kst_depot;
extern struct kst_label *kst_labels;

extern bool kst_verify_stacks;
/* Counts the times that a module has come or gone, after which an address may mean other code. */
extern atomic_t kst_code_changes;

int kst_stacks_init(void);
void kst_stacks_exit(void);
int kst_depot_start(void);
void kst_depot_started(void);
void kst_depot_stop(void);
int kst_stacks_start(void);
void kst_stacks_stop(void);
void kst_stacks_revive(struct kst_stacks *stacks);
void kst_stacks_forget(void);
struct kst_stacks *kst_stacks_get_latest(void);
struct kst_stacks *kst_stacks_get(struct kst_stacks *stacks);
void kst_stacks_put(struct kst_stacks *stacks);
void kst_stacks_free(struct kst_sweep *sweep);
u32 kst_depot_store(struct kst_depot *depot, const struct kst_stack *stack,
		    const unsigned long *frames);
struct kst_walk *kst_walk_scratch(void);
struct kst_walk *kst_walk_here(const unsigned long *here);
struct kst_walk *kst_walk_handler(const unsigned long *here);
struct kst_walk *kst_walk_sleeper(struct task_struct *task);
struct kst_stack_ref kst_walk_store(const struct kst_walk *walk);
void kst_verify_stored(u32 id, const unsigned long *here, bool handler);

#endif
