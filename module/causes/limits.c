// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>

#include "base/clock.h"
#include "base/error.h"
#include "compat/sched.h"
#include "core/entries.h"
#include "limits.h"
#include "objects.h"
#include "threads/table.h"

#define NR_CLOCKS 8192
#define PROBES 16
/* A clock that has stood for this long may go to another cgroup. */
#define STALE_NS (10 * NSEC_PER_SEC)

/* Written under its run queue's lock. */
struct clock {
	u64 key;
	u64 born;
	u64 total; /* before @from */
	/* When it last started and stopped. It runs while @depth limits hold. */
	u64 from;
	u64 to;
	u32 depth;
};

/* A thread's stay on one queue. Owner; the walker claims time too. */
struct stay {
	u64 since;
	const struct clock *clock;
	u64 reading;
	u64 claimed;
	/* What its wait has had claimed in all, on this queue and others. */
	u64 wait_since;
	u64 wait_ns;
	u32 wait_why;
	u32 whole_why; /* if all of it has one cause */
	bool is_free;
};

int kst_limited_below __read_mostly;
bool kst_quota_hidden = !IS_ENABLED(CONFIG_KPROBES);

static DEFINE_PER_CPU(struct clock, realtime_clock);
/* From a CPU's run queue, whose address is not exported, up to its realtime_clock. */
static unsigned long rq_distance __read_mostly;
static struct clock *clocks;
static struct kst_extra stays;
static u64 started;

static bool quota_seen(void)
{
	return READ_ONCE(kst_limited_below) > MAX_RT_PRIO;
}

/* A module's per-CPU variables lie just above the kernel's own of the same CPU. */
static void locate_run_queues(const void *rq)
{
	unsigned long nearest = ULONG_MAX;
	int cpu;

	for_each_possible_cpu(cpu)
		nearest = min(nearest,
			      (unsigned long)per_cpu_ptr(&realtime_clock, cpu) - (unsigned long)rq);
	WRITE_ONCE(rq_distance, nearest);
}

static u64 key_of(const struct cgroup_subsys_state *group, const void *rq)
{
	return kst_hash_add(kst_hash_add(0, (unsigned long)group), (unsigned long)rq) | 1;
}

static struct clock *nth_clock(u64 key, u32 probe)
{
	return &clocks[(kst_hash_slot(key, U32_MAX) + probe) % NR_CLOCKS];
}

static struct clock *find(u64 key)
{
	for (u32 probe = 0; probe < PROBES && READ_ONCE(nth_clock(key, probe)->key); probe++)
		if (READ_ONCE(nth_clock(key, probe)->key) == key)
			return nth_clock(key, probe);
	return NULL;
}

static struct clock *make(u64 key, u64 now)
{
	for (u32 probe = 0; probe < PROBES; probe++) {
		struct clock *clock = nth_clock(key, probe);
		u64 seen = READ_ONCE(clock->key);

		if (seen && (READ_ONCE(clock->depth) || READ_ONCE(clock->to) + STALE_NS > now))
			continue;
		/* So that no other CPU finds it stale. */
		WRITE_ONCE(clock->to, now);
		if (cmpxchg(&clock->key, seen, key) == seen) {
			*clock = (struct clock){ key, now, 0, now, now };
			return clock;
		}
	}
	kst_count(KST_LOST_CAUSES);
	return NULL;
}

static const struct cgroup_subsys_state *parent_of(const struct cgroup_subsys_state *group)
{
#ifdef CONFIG_CGROUPS
	return group ? group->parent : NULL;
#else
	return NULL;
#endif
}

static struct clock *group_clock(const struct cgroup_subsys_state *group, int cpu)
{
	const void *rq = (void *)per_cpu_ptr(&realtime_clock, cpu) - READ_ONCE(rq_distance);

	return parent_of(group) ? find(key_of(group, rq)) : NULL;
}

static void start_clock(struct clock *clock, u64 now)
{
	if (!clock->depth) {
		WRITE_ONCE(clock->total, clock->total + clock->to - clock->from);
		WRITE_ONCE(clock->from, now);
	}
	WRITE_ONCE(clock->depth, clock->depth + 1);
}

static void stop_clock(struct clock *clock, u64 now)
{
	if (!clock->depth)
		return;
	WRITE_ONCE(clock->to, max(now, clock->from));
	WRITE_ONCE(clock->depth, clock->depth - 1);
}

/* The kernel calls this for the cgroup whose limit it is, and for each one below. */
void kst_quota_holds(const struct cgroup_subsys_state *group, const void *rq, bool holds)
{
	u64 key = key_of(group, rq), now = kst_now();
	struct clock *clock = find(key);

	if (!quota_seen()) {
		locate_run_queues(rq);
		WRITE_ONCE(kst_limited_below, INT_MAX);
	}
	if (!clock) {
		clock = make(key, now);
		if (!clock)
			return;
		/* It has held since before the probes came. */
		if (!holds)
			start_clock(clock, started);
	}
	if (holds)
		start_clock(clock, now);
	else
		stop_clock(clock, now);
}

static bool is_realtime(const struct task_struct *task)
{
	/* The stopper only poses as one. */
	return task->prio >= 0 && task->prio < MAX_RT_PRIO &&
	       (task->prio || !(task->flags & PF_KTHREAD));
}

/* Only its bandwidth makes a real-time thread give way to an ordinary one, or to none. */
void kst_limits_switch(struct task_struct *prev, struct task_struct *next, u64 now)
{
	struct clock *clock = this_cpu_ptr(&realtime_clock);

	if (is_realtime(next))
		stop_clock(clock, now);
	else if (!clock->depth && is_realtime(prev) && kst_task_runnable(prev) &&
		 next->prio >= MAX_RT_PRIO)
		start_clock(clock, now);

	/* A kprobe is skipped inside another one's handler, so the end of a hold can go unseen. */
	clock = KST_THROTTLES_TASKS ? NULL : group_clock(kst_task_group(next), task_cpu(next));
	if (clock && clock->depth && next->prio >= MAX_RT_PRIO && !kst_task_throttled(next)) {
		clock->depth = 1;
		stop_clock(clock, now);
		kst_count(KST_LOST_CAUSES);
	}
}

static const struct clock *clock_for(const struct task_struct *task, int cpu)
{
	if (task->prio < MAX_RT_PRIO)
		return is_realtime(task) ? per_cpu_ptr(&realtime_clock, cpu) : NULL;
	return quota_seen() ? group_clock(kst_task_group(task), cpu) : NULL;
}

static u64 last_end(const struct clock *clock, u64 now)
{
	return READ_ONCE(clock->depth) ? now : min(READ_ONCE(clock->to), now);
}

static u64 read_clock(const struct clock *clock, u64 now)
{
	u64 end = last_end(clock, now);

	return READ_ONCE(clock->total) + end - min(READ_ONCE(clock->from), end);
}

static struct stay *stay_of(const struct kst_thread *thread)
{
	return kst_extra_of(&stays, thread);
}

/* @thread has joined the queue of @cpu. */
void kst_limits_queued(const struct kst_thread *thread, struct task_struct *task, int cpu, u64 now)
{
	struct stay *stay = stay_of(thread);

	stay->since = now;
	stay->clock = clock_for(task, cpu);
	stay->reading = stay->clock ? read_clock(stay->clock, now) : 0;
	stay->claimed = 0;
	stay->is_free = KST_THROTTLES_TASKS && task->prio >= MAX_RT_PRIO &&
			!kst_task_throttled(task);
	/* Without its end, a hold can't be told from the queue that follows it. */
	stay->whole_why = kst_quota_hidden && task->prio >= MAX_RT_PRIO &&
					  kst_task_throttled(task) ?
				  KST_FOR_OTHER :
				  0;
	/* A deadline thread that yields has chosen to wait for its next period. */
	if (task->prio < 0 && task->dl.dl_throttled)
		stay->whole_why = task->dl.dl_yielded ? KST_FOR_TIMER : KST_FOR_RT_LIMIT;
}

/* The limit is that of the highest cgroup that was held @at that time too. */
static u32 why_held(struct task_struct *task, u64 at, u64 now)
{
	const struct cgroup_subsys_state *group = kst_task_group(task);

	if (task->prio < MAX_RT_PRIO)
		return KST_FOR_RT_LIMIT;
	for (int depth = 0; group && depth < KST_MAX_CGROUP_DEPTH; depth++) {
		const struct clock *above = group_clock(parent_of(group), task_cpu(task));

		if (!above || READ_ONCE(above->from) > at || last_end(above, now) <= at)
			break;
		group = parent_of(group);
	}
	return kst_why(KST_FOR_QUOTA, kst_object_of_cgroup(group));
}

/* For the wait that began at @since. */
struct kst_hold kst_limits_held(const struct kst_thread *thread, struct task_struct *task,
				u64 since, u64 now)
{
	const struct clock *clock = clock_for(task, task_cpu(task));
	struct stay stay = *stay_of(thread);
	struct kst_hold hold = {};
	u64 last_ns, from;

	/* Then its stay began before there was a limit to think of. */
	if (stay.since < since)
		stay = (struct stay){ since, .is_free = KST_THROTTLES_TASKS };
	if (stay.whole_why && now > stay.since)
		return (struct kst_hold){ now - stay.since, now, stay.whole_why, true };
	if (!clock || stay.is_free || last_end(clock, now) <= stay.since)
		return hold;

	hold.until = last_end(clock, now);
	from = clamp(READ_ONCE(clock->from), stay.since, hold.until);
	last_ns = hold.until - from;
	if (clock->born >= stay.since)
		hold.ns = read_clock(clock, now);
	else if (clock == stay.clock)
		hold.ns = max_t(s64, read_clock(clock, now) - stay.reading, 0);
	hold.ns = clamp(hold.ns, last_ns, hold.until - stay.since);
	hold.in_one_piece = hold.ns == last_ns;
	hold.why = why_held(task, from, now);
	return hold;
}

/* How much of @hold is yet to be booked. From now on it counts as booked. */
u64 kst_limits_claim(const struct kst_thread *thread, struct kst_hold hold)
{
	struct stay *stay = stay_of(thread);
	u64 since = READ_ONCE(thread->since), ns;

	if (stay->wait_since != since) {
		stay->wait_since = since;
		stay->wait_ns = 0;
		stay->claimed = 0;
	}
	ns = hold.ns - min(hold.ns, xchg(&stay->claimed, hold.ns));
	stay->wait_ns += ns;
	stay->wait_why = hold.why;
	return ns;
}

/* The cause that took most of a wait of @length, which began at the thread's "since". */
u32 kst_limits_why(const struct kst_thread *thread, struct task_struct *task, u64 length, u64 now)
{
	struct kst_hold hold = kst_limits_held(thread, task, READ_ONCE(thread->since), now);
	const struct stay *stay = stay_of(thread);

	if (stay->wait_since == READ_ONCE(thread->since)) {
		hold.ns += stay->wait_ns - min(stay->claimed, hold.ns);
		hold.why = hold.why ?: stay->wait_why;
	}
	return hold.ns > length / 2 ? hold.why : 0;
}

int kst_limits_start(void)
{
	int cpu;

	started = kst_now();
	kst_limited_below = MAX_RT_PRIO;
	for_each_possible_cpu(cpu)
		per_cpu(realtime_clock, cpu) = (struct clock){};
	if (kst_extra_start(&stays, sizeof(struct stay)))
		return -ENOMEM;
	clocks = kst_alloc(NR_CLOCKS, sizeof(*clocks));
	if (clocks)
		return 0;
	kst_extra_stop(&stays);
	return kst_fail(-ENOMEM, "no memory to follow cpu.max");
}

void kst_limits_stop(void)
{
	kst_free(clocks);
	kst_extra_stop(&stays);
}
