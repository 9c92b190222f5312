/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that fire the func event. Under kst_mutex. */
#ifndef KSTALL_PROBES_FUNC_H
#define KSTALL_PROBES_FUNC_H

#include <linux/kprobes.h>

#include "events/fields.h"

#define KST_MAX_FUNCTIONS 16

struct kst_function {
	char name[KST_FUNCTION_NAME_LEN]; /* as it was given, zero-padded */
	char symbol[KST_FUNCTION_NAME_LEN + 32];
	struct kretprobe probe;
	/* When it was last called: by others, and by selected threads. Probes. */
	atomic64_t last_call[2];
	u32 misses_counted;
};

struct kst_functions {
	unsigned int count;
	struct kst_function function[KST_MAX_FUNCTIONS];
};

/* The caller keeps @functions alive until it has set others, or NULL. */
int kst_functions_set(struct kst_functions *functions);
void kst_functions_count_misses(void);
const char *kst_function_unloaded(void);
void kst_functions_census(u32 census, const struct kst_thread *thread, struct task_struct *task);
int kst_functions_start(void);
void kst_functions_stop(void);

#endif
