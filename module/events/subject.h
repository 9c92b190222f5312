/* SPDX-License-Identifier: GPL-2.0 */
/* Who an event is about, for probes that fire elsewhere than in a thread that is followed. */
#ifndef KSTALL_EVENTS_SUBJECT_H
#define KSTALL_EVENTS_SUBJECT_H

#include "fields.h"
#include "threads/selection.h"
#include "threads/table.h"

/* The name of the interrupt that is running. */
static inline struct kst_who kst_who_interrupts(void)
{
	if (!in_hardirq() && !in_nmi() && in_serving_softirq())
		return (struct kst_who){ .comm.text = "[softirq]" };
	return (struct kst_who){ .comm.text = "[irq]" };
}

/* @thread is that of @task, or NULL. */
static inline struct kst_subject kst_subject_of(const struct kst_thread *thread,
						const struct task_struct *task)
{
	return (struct kst_subject){
		.who = kst_who_is(thread, task),
		.tgid = task->tgid,
		.cgroup_id = kst_cgroup_id(task),
		.selected = thread ? READ_ONCE(thread->selected) : kst_filter_is_off(),
	};
}

/* Whoever is running: a thread, an idle task or an interrupt. Probes. */
static inline struct kst_subject kst_subject_now(void)
{
	if (!kst_in_thread())
		return (struct kst_subject){ .who = kst_who_interrupts(),
					     .selected = kst_filter_is_off() };
	return kst_subject_of(kst_current(), current);
}

#endif
