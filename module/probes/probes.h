/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_PROBES_H
#define KSTALL_PROBES_H

#include <linux/perf_event.h>
#include <linux/tracepoint.h>

#include "compat/sched.h"
#include "tracker.h"
#include "unwind/unwind.h"
#include "user/stream.h"

/* hooks.c: probes on the kernel's tracepoints. */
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

/* How many probes of any kind are attached. Under kst_mutex. */
extern unsigned int kst_nr_hooks;

/*
 * Brackets a probe that can be called with preemption on. Newer kernels leave
 * it on around tracepoints, and cgroup and task fields want plain RCU held.
 */
static inline void kst_probe_enter(void)
{
	preempt_disable_notrace();
	rcu_read_lock();
}

static inline void kst_probe_exit(void)
{
	rcu_read_unlock();
	preempt_enable_notrace();
}

/* The running thread, or NULL in an interrupt, whose doings are not the thread's. */
static inline struct kst_thread *kst_current(void)
{
	if (!in_task())
		return NULL;
	return __this_cpu_read(kst_running) ?: kst_thread_of(current);
}

/* counters.c: one perf counter on each online CPU. */
struct kst_counters {
	struct perf_event_attr attr;
	perf_overflow_handler_t handler;
	/* Counts the CPUs that came online and could not be given one. */
	enum kst_counter lost;

	struct perf_event *__percpu *events;
	struct list_head node;
	bool started;
};

int kst_counters_start(struct kst_counters *counters);
void kst_counters_stop(struct kst_counters *counters);

/*
 * What the current thread's CPU time since its last move was. @in_handler says that it is inside
 * the fault handler now. Probes.
 */
static inline enum kst_bucket kst_cpu_bucket(const struct kst_thread *thread, bool in_handler)
{
	if (likely(!thread->fault))
		return KST_CPU;
	if (thread->fault == KST_FAULT_GUP && thread->faults_before != kst_task_faults(current))
		return KST_CPU_FAULT;
	return in_handler ? KST_CPU_FAULT : KST_CPU;
}

/* classify.c */
enum kst_bucket kst_inspect(struct kst_thread *thread, struct task_struct *task, bool keep_stack);
void kst_cause_changed(struct kst_thread *thread, u64 now, const unsigned long *here);

/* stall.c */
void kst_book_stall(struct kst_ledger *ledger, struct kst_thread *thread, struct task_struct *task,
		    enum kst_bucket reason, u64 length, u64 now, bool unfinished);

/* preemptor.c */
void kst_preemptors_switch(const struct kst_thread *out, const struct kst_thread *in,
			   const struct task_struct *next, u64 now);
void kst_preemptors_book(struct kst_ledger *ledger, const struct kst_thread *thread, int cpu,
			 u64 from, u64 to, bool metered);
void kst_preemptors_offline(unsigned int cpu, u64 now);
int kst_preemptors_start(void);
void kst_preemptors_started(void);
void kst_preemptors_stop(void);

/* One file for each of the kernel's sources. */
extern struct kst_hooks kst_sched_hooks;
extern struct kst_hooks kst_wake_hooks;
extern struct kst_hooks kst_hotplug_hooks;
extern struct kst_hooks kst_task_hooks;
extern struct kst_hooks kst_lock_hooks;
extern struct kst_hooks kst_reclaim_hooks;

void kst_forget_waker(struct kst_thread *thread);
void kst_wakers_forget_stacks(void);
void kst_wakers_stop(void);
void kst_reclaim_throttled(struct kst_thread *thread, u64 now);
void kst_fault_begins(struct kst_thread *thread, enum kst_fault fault, u64 now);
void kst_gup_start(void);
void kst_gup_stop(void);
void kst_gup_count_misses(void);
bool kst_gup_is_hidden(void);
int kst_faults_start(void);
void kst_faults_stop(void);
int kst_runq_start(void);
void kst_runq_settle(void);
void kst_runq_stop(void);
u32 kst_runq_length(void);
int kst_fault_times_start(void);
void kst_fault_times_stop(void);
int kst_episodes_start(void);
void kst_episodes_stop(void);
int kst_block_start(void);
void kst_block_stop(void);

/* These fire the cut events of what is under way. Walker. */
void kst_faults_census(u32 census, const struct kst_thread *thread, struct task_struct *task);
void kst_episodes_census(u32 census, const struct kst_thread *thread, struct task_struct *task);
void kst_block_census(u32 census);

#endif
