/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on the kernel's tracepoints. Under kst_mutex. */
#ifndef KSTALL_BASE_HOOKS_H
#define KSTALL_BASE_HOOKS_H

#include <linux/tracepoint.h>

struct kst_hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint; /* while attached */
};

struct kst_hooks {
	struct kst_hook *hooks;
	unsigned int count;
	/* Whether the kernel may lack some, because it lacks what they report. */
	bool optional;
};

/* Has the compiler check @fn against the tracepoint, whose prototype can change. */
#define KST_HOOK(tp, fn)                                                                       \
	{                                                                                      \
		.name = &#tp[0 * sizeof((check_trace_callback_type_##tp(fn), 0))], .probe = fn \
	}

#define KST_HOOKS(array, is_optional)                 \
	{                                             \
		array, ARRAY_SIZE(array), is_optional \
	}

int kst_hooks_attach(struct kst_hooks *set);
void kst_hooks_detach(struct kst_hooks *set);
bool kst_tracepoint_exists(const char *name);

/* For a private function, which this kernel may lack. It sets and clears @probe->pre_handler. */
struct kprobe;
struct pt_regs;
int kst_kprobe_attach(struct kprobe *probe, const char *function,
		      int (*handler)(struct kprobe *probe, struct pt_regs *regs));
void kst_kprobe_detach(struct kprobe *probe);

/* How many probes of any kind are attached. */
extern unsigned int kst_nr_hooks;

#endif
