/* SPDX-License-Identifier: GPL-2.0 */
/* The window: what `collect` opens, and the results that stay after it closes. */
#ifndef KSTALL_CONTROL_WINDOW_H
#define KSTALL_CONTROL_WINDOW_H

#include "core/ledger.h"
#include "core/sources.h"
#include "kstack/stacks.h"
#include "ustack/user.h"

/* The words of the `collect` setting. */
enum kst_collect {
	KST_COLLECT_THREADS,
	KST_COLLECT_OFFCPU,
	KST_COLLECT_OFFWAKE,
	KST_COLLECT_LOCKS,
	KST_COLLECT_FAULTS,
	KST_COLLECT_ONCPU,
	KST_COLLECT_CAUSES,
	KST_COLLECT_USER,
	KST_COLLECT_TIMELINE,
	KST_NR_COLLECT,
};

struct kst_window {
	struct kst_ledger ledger;
	struct list_head node;
	struct kst_stacks *stacks; /* NULL unless it collects any */
	struct kst_user *user; /* likewise */
	struct kst_objects *objects; /* likewise */
	unsigned long collect;
	unsigned long features;
	struct kst_sources sampled; /* once closed */
	u64 counts_before[KST_NR_COUNTS]; /* 0 unless an event was in use */
	u64 opened_at; /* by the wall clock */
	u64 closed_at; /* 0 while open */
};

/* The latest one, open or closed, or NULL. Under kst_mutex, as are the functions. */
extern struct kst_window *kst_window;
/* That one, and any that a lease has set aside. */
extern struct list_head kst_windows;

const char *kst_collect_name(enum kst_collect word);
unsigned long kst_collect_possible(void);
/* Each calls @closed once it has closed a window, while the counts are still that window's. */
int kst_window_open(unsigned long collect, void (*closed)(void));
void kst_window_close(void (*closed)(void));
void kst_window_discard(void);
void kst_window_flush(void);
void kst_window_peek(struct kst_ledger *annex);
void kst_window_join(struct kst_thread *thread, struct task_struct *task);
void kst_window_leave(struct kst_thread *thread, struct task_struct *task, u64 now);
void kst_window_set_min_us(void);
u64 kst_window_length(void);
const struct kst_sources *kst_window_sampled(void);

#endif
