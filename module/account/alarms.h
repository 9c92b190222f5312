/* SPDX-License-Identifier: GPL-2.0 */
/* Long stalls, and who hears of them: the window, whose timeline they freeze, and the listeners. */
#ifndef KSTALL_ACCOUNT_ALARMS_H
#define KSTALL_ACCOUNT_ALARMS_H

#include <linux/wait.h>

#include "threads/selection.h"
#include "timeline.h"

#define KST_MAX_LISTENERS 8
#define KST_INBOX_SLOTS 512

/* Which stalls count. */
struct kst_threshold {
	u64 ns; /* 0: none */
	unsigned long causes; /* a bit for each; with 0, those of the class "stalled" */
};

/* A stall that is over. */
struct kst_ended {
	enum kst_bucket bucket;
	u64 what;
	u64 from, to;
	u64 due; /* for a real-time thread that a timer has woken; else 0 */
};

enum kst_inbox_state {
	KST_INBOX_FREE,
	KST_INBOX_FILLING,
	KST_INBOX_READY,
};

/* A process that follows the shared timeline. All but its inbox is fixed while probes can see it. */
struct kst_listener {
	struct kst_threshold over;
	struct kst_pids *pids; /* or NULL */
	struct cgroup *cgroup; /* or NULL */
	u64 since;
	atomic_t next;
	atomic64_t missed;
	struct {
		u32 state;
		struct kst_alarm alarm;
	} inbox[KST_INBOX_SLOTS];
};

/* Walker. No stall that is shorter than kst_alarm_ns counts for anybody. */
extern struct kst_listener *kst_listeners[KST_MAX_LISTENERS];
extern struct kst_threshold kst_freeze_over;
extern u64 kst_alarm_ns;

/* Readers wait here for a freeze or an alarm. The count changes whenever they are woken. */
extern wait_queue_head_t kst_alarm_waiters;
extern atomic_t kst_alarm_wakeups;

/* Any context. */
void kst_listener_post(struct kst_listener *listener, const struct kst_alarm *alarm);
struct kst_alarm kst_alarm_at(u64 from, u64 to);

/* Process context. */
void kst_alarms_wake(void);
void kst_alarms_exit(void);

/* Probes, or under RCU. */
unsigned long kst_listeners_of(const struct kst_thread *thread, struct task_struct *task);
bool kst_alarm_counts(const struct kst_thread *thread, enum kst_bucket bucket, u64 what,
		      unsigned long causes);
struct kst_alarm kst_alarm_of(const struct kst_thread *thread, enum kst_bucket bucket, u64 what,
			      u64 from, u64 to);
void kst_alarm_ended(const struct kst_thread *thread, struct kst_ended ended);
u64 kst_freeze_counts_from(const struct kst_timeline *timeline, const struct kst_thread *thread,
			   u64 from);
void kst_freeze(struct kst_timeline *timeline, const struct kst_alarm *stall);

static inline void kst_alarm_if_long(const struct kst_thread *thread, enum kst_bucket bucket,
				     u64 what, u64 from, u64 to)
{
	if (to > from && to - from >= READ_ONCE(kst_alarm_ns))
		kst_alarm_ended(thread, (struct kst_ended){ bucket, what, from, to });
}

#endif
