// SPDX-License-Identifier: GPL-2.0
/* The path against its definition on random schedules, and the rings and excerpts that feed it. */
#include "core/path.h"
#include "core/records.h"
#include "unit.h"

#define THREADS 12
#define CPUS 2
#define TICKS 300
#define NOBODY 0

/* Each thread's stretch in each tick, or NULL. A thread's pid is its index. */
static const struct kst_stretch *at[THREADS][TICKS];
static struct kst_stretch stretches[THREADS * TICKS];
static size_t nr_stretches;
static u32 parents[THREADS], births[THREADS];

struct answer {
	const struct kst_stretch *stretch, *rival;
};

struct collector {
	struct kst_path_visitor visitor;
	struct answer ticks[TICKS];
	u64 now, cycle_ns, depth;
};

static void *count_depth(struct kst_path_visitor *visitor, void *via,
			 const struct kst_stretch *wait)
{
	return (char *)((size_t)via + 1);
}

static void collect(struct kst_path_visitor *visitor, const struct kst_path_step *step)
{
	struct collector *collector = (struct collector *)visitor;
	u64 depth = (size_t)step->via;

	CHECK_EQ(step->to, collector->now);
	CHECK(step->from < step->to);
	CHECK(!step->stretch ||
	      (kst_from(step->stretch) <= step->from && step->to <= kst_to(step->stretch)));
	for (u64 tick = step->from; tick < min(step->to, TICKS); tick++)
		collector->ticks[tick] = (struct answer){ step->stretch, step->rival };
	collector->cycle_ns += step->closes_cycle ? step->to - step->from : 0;
	collector->depth = max(collector->depth, depth);
	collector->now = step->from;
}

static struct collector walk(const struct kst_stretch *all, size_t count, u32 pid, u64 from, u64 to)
{
	struct collector collector = { { count_depth, collect }, .now = to };
	struct kst_graph graph;

	CHECK_EQ(kst_graph_init(&graph, all, count), 0);
	kst_path_walk(&graph, pid, from, to, &collector.visitor);
	kst_graph_destroy(&graph);
	CHECK_EQ(collector.now, from);
	return collector;
}

/* The stretch that each thread is in. It is not alive while that has no pid. */
static struct kst_stretch present[THREADS];
static u32 since[THREADS];

static void change(u32 pid, u32 tick, enum kst_bucket bucket, enum kst_cause cause, u32 cpu)
{
	present[pid].to = tick;
	present[pid].ns = tick - since[pid];
	if (present[pid].pid && present[pid].ns)
		stretches[nr_stretches++] = present[pid];
	present[pid] = (struct kst_stretch){ .pid = bucket == KST_UNKNOWN ? NOBODY : pid,
					     .bucket = bucket,
					     .what = cause,
					     .cpu = cpu };
	since[pid] = tick;
}

static bool is_in(u32 pid, enum kst_bucket bucket, u32 tick)
{
	return present[pid].pid && present[pid].bucket == bucket && since[pid] < tick;
}

static void wake(u32 pid, u32 tick, enum kst_ending ending, u32 by)
{
	if (!is_in(pid, KST_SLEEP, tick))
		return;
	present[pid].ending = ending;
	present[pid].by = by;
	change(pid, tick, KST_RUNQ, KST_FOR_QUEUE, below(CPUS));
}

static void act(u32 pid, u32 tick, u32 *nr_threads)
{
	static const enum kst_cause causes[] = { KST_FOR_MUTEX, KST_FOR_PIPE_READ, KST_FOR_CHILD,
						 KST_FOR_PIPE_WRITE, KST_FOR_DISK };
	u32 choice = below(12), child = *nr_threads;

	if (choice < 5) {
		wake(1 + below(THREADS - 1), tick, KST_ENDED_BY_THREAD, pid);
	} else if (choice < 7) {
		change(pid, tick, KST_SLEEP, causes[below(ARRAY_SIZE(causes))], 0);
	} else if (choice == 7) {
		change(pid, tick, KST_PREEMPTED, KST_FOR_QUEUE, present[pid].cpu);
	} else if (choice == 8 && child < THREADS && !below(3)) {
		change(child, tick, KST_RUNQ, KST_FOR_QUEUE, below(CPUS));
		present[child].ending = KST_FORKED;
		present[child].by = parents[child] = pid;
		births[child] = tick;
		++*nr_threads;
	}
}

static void fill_cpu(u32 cpu, u32 tick)
{
	u32 first = below(THREADS);

	for (u32 pid = 1; pid < THREADS; pid++)
		if (present[pid].pid && present[pid].bucket == KST_CPU && present[pid].cpu == cpu)
			return;
	for (u32 i = 0, pid = first; i < THREADS; i++, pid = (pid + 1) % THREADS) {
		if ((is_in(pid, KST_RUNQ, tick) || is_in(pid, KST_PREEMPTED, tick)) &&
		    present[pid].cpu == cpu) {
			change(pid, tick, KST_CPU, KST_FOR_WORK, cpu);
			return;
		}
	}
}

static void make_schedule(void)
{
	struct kst_excerpt excerpt = { .records = (union kst_record *)stretches };
	u32 nr_threads = 4;

	nr_stretches = 0;
	memset(parents, 0, sizeof(parents));
	for (u32 pid = 1; pid < nr_threads; pid++)
		change(pid, 0, KST_RUNQ, KST_FOR_QUEUE, below(CPUS));
	for (u32 tick = 1; tick < TICKS; tick++) {
		for (u32 pid = 1; pid < THREADS; pid++)
			if (is_in(pid, KST_CPU, tick))
				act(pid, tick, &nr_threads);
		if (!below(4))
			wake(1 + below(THREADS - 1), tick, KST_ENDED_BY_INTERRUPT, NOBODY);
		for (u32 cpu = 0; cpu < CPUS; cpu++)
			fill_cpu(cpu, tick);
	}
	for (u32 pid = 1; pid < THREADS; pid++)
		change(pid, TICKS, KST_UNKNOWN, 0, 0);

	excerpt.count = nr_stretches;
	kst_excerpt_tidy(&excerpt);
	CHECK_EQ(excerpt.nr_stretches, nr_stretches);
	memset(at, 0, sizeof(at));
	for (size_t i = 0; i < nr_stretches; i++)
		for (u64 tick = kst_from(&stretches[i]); tick < kst_to(&stretches[i]); tick++)
			at[stretches[i].pid][tick] = &stretches[i];
}

/* The definition, one tick at a time. */
static struct answer expected[TICKS];
static u32 own, span_start, nr_follows;

static bool is_followed(u32 pid)
{
	if (pid == own || !parents[pid] || births[pid] < span_start)
		return false;
	while (pid && pid != own)
		pid = parents[pid];
	return pid;
}

static const struct kst_stretch *rival_of(const struct kst_stretch *wait, u64 tick)
{
	for (u32 pid = 1; wait->what == KST_FOR_QUEUE && pid < THREADS; pid++)
		if (at[pid][tick] && at[pid][tick]->bucket == KST_CPU &&
		    at[pid][tick]->cpu == wait->cpu)
			return at[pid][tick];
	return NULL;
}

/* With a @lock, @pid is its holder, and had no part in the wait before it was born. */
static void model(u32 pid, u64 from, u64 to, const struct kst_stretch *lock)
{
	u32 holder = pid;

	while (to > from) {
		const struct kst_stretch *stretch = at[pid][to - 1];

		if (!stretch && lock && pid == holder) {
			expected[--to] = (struct answer){ lock, NULL };
		} else if (!stretch) {
			pid = parents[pid];
		} else if (stretch->ending != KST_ENDED_BY_THREAD ||
			   stretch->what == KST_FOR_DISK) {
			to--;
			expected[to] = (struct answer){ stretch, rival_of(stretch, to) };
		} else if (stretch->what != KST_FOR_MUTEX && is_followed(stretch->by)) {
			pid = stretch->by;
			nr_follows++;
		} else {
			model(stretch->by, max(from, kst_from(stretch)), to,
			      stretch->what == KST_FOR_MUTEX ? stretch : NULL);
			to = max(from, kst_from(stretch));
		}
	}
}

static void test_against_model(void)
{
	u64 to = 1 + below(TICKS);
	struct collector found;

	own = 1 + below(3);
	span_start = below(2) ? below(to) : 0;
	model(own, span_start, to, NULL);
	found = walk(stretches, nr_stretches, own, span_start, to);
	for (u64 tick = span_start; tick < to; tick++) {
		CHECK(found.ticks[tick].stretch == expected[tick].stretch);
		CHECK(found.ticks[tick].rival == expected[tick].rival);
	}
}

/* Whatever is lost or claimed, the walk ends, its steps add up, and each lies in a real stretch. */
static void test_damage(void)
{
	size_t count = 0;

	for (size_t i = 0; i < nr_stretches; i++) {
		if (!below(8))
			continue;
		stretches[count] = stretches[i];
		if (!below(4)) {
			stretches[count].ending = below(KST_NR_ENDINGS);
			stretches[count].by = below(THREADS);
		}
		count++;
	}
	for (u32 pid = 0; pid < THREADS; pid++)
		walk(stretches, count, pid, 0, TICKS);
}

static struct kst_stretch held(u32 pid, u32 by, u64 from, u64 to)
{
	return (struct kst_stretch){ .pid = pid,
				     .by = by,
				     .to = to,
				     .ns = to - from,
				     .bucket = KST_FUTEX,
				     .what = KST_FOR_MUTEX,
				     .ending = KST_HELD };
}

static void test_deadlock(void)
{
	const struct kst_stretch all[] = { held(1, 2, 10, 100), held(2, 3, 30, 100),
					   held(3, 1, 20, 100) };
	struct collector found = walk(all, ARRAY_SIZE(all), 1, 0, 100);

	CHECK_EQ(found.cycle_ns, 70);
	CHECK(found.ticks[30].stretch == &all[2]);
	CHECK(!found.ticks[29].stretch);
}

static void test_deep_chain(void)
{
	static struct kst_stretch all[10001];
	u32 depth = ARRAY_SIZE(all) - 1;
	struct collector found;

	for (u32 i = 0; i <= depth; i++)
		all[i] = held(i + 1, i + 2, 0, TICKS);
	all[depth].ending = KST_ENDED_BY_NOBODY;
	found = walk(all, depth + 1, 1, 0, TICKS);
	CHECK(found.ticks[0].stretch == &all[depth]);
	CHECK_EQ(found.depth, depth);
}

static u32 nr_skipped;

/* Runs and short waits of any length and stack, and now and then something that is not brief. */
static union kst_record any_record(u32 nth)
{
	union kst_record record = {
		{ .to = BIT(KST_LENGTH_BITS) + nth, .bucket = below(KST_NR_BUCKETS), .cpu = 3 }
	};
	struct kst_stretch *stretch = &record.stretch;

	stretch->ns = BIT(below(KST_LENGTH_BITS)) - below(2);
	stretch->pid = below(BIT(KST_PID_BITS));
	stretch->stack = stretch->bucket < KST_FIRST_REASON ? 0 : below(BIT(KST_STACK_BITS));
	stretch->what = !below(8);
	stretch->cpu += !below(8);
	stretch->ending = below(8) ? 0 : KST_BOOSTED;
	stretch->by = stretch->ending ? below(BIT(KST_PID_BITS)) : 0;
	stretch->unfinished = !below(8);
	CHECK(stretch->unfinished ||
	      !memcmp(&record,
		      (struct kst_slot[]){
			      kst_head(stretch->to, stretch->bucket, stretch->ns, stretch->pid),
			      kst_tail(stretch->what, stretch->by, stretch->stack, stretch->cpu,
				       stretch->ending) },
		      sizeof(record)));
	stretch->is_naming = !below(8);
	return record;
}

/* It passes only over records that begin late enough, and stops between two. */
static void check_skip(const struct kst_ring *ring, const union kst_record *records, u32 count)
{
	u64 end = ring->written, time = BIT(KST_LENGTH_BITS) - BIT(below(KST_LENGTH_BITS));
	union kst_record copy;

	kst_ring_skip(ring, &end, time);
	if (!kst_ring_get(ring, &end, &copy))
		return;
	for (; kst_to(&records[--count].stretch) != kst_to(&copy.stretch); nr_skipped++)
		CHECK(!records[count].stretch.is_naming &&
		      kst_from(&records[count].stretch) >= time);
	CHECK(!memcmp(&copy, &records[count], sizeof(copy)));
}

static void test_ring(void)
{
	union kst_record records[2000], copy;
	struct kst_slot slots[15];
	struct kst_ring ring = { slots, .size = ARRAY_SIZE(slots), .cpu = 3 };

	for (u32 count = 0; count < ARRAY_SIZE(records);) {
		u64 oldest = 0;
		u32 nth;

		records[count] = any_record(count);
		kst_ring_put(&ring, &records[count]);
		nth = ++count;
		kst_for_each_record(&ring, end, &copy) {
			CHECK(!memcmp(&copy, &records[--nth], sizeof(copy)));
			oldest = end;
		}
		check_skip(&ring, records, count);
		CHECK(!nth || ring.written - oldest >= ARRAY_SIZE(slots) - 3);
		CHECK_EQ(ring.written - ring.nr_long, count);
	}
	CHECK(nr_skipped > 100);
	CHECK(ring.nr_long < ARRAY_SIZE(records) * 9 / 10);
}

/* A thread's own record goes before a glimpse of it, and no moment is there twice. */
static void test_tidy(void)
{
	union kst_record records[] = { { .naming = { .is_naming = true, .pid = 1, .to = 5 } },
				       { held(1, 7, 10, 30) },
				       { held(1, 8, 10, 20) },
				       { held(1, 8, 10, 20) },
				       { held(1, 9, 0, 12) } };
	struct kst_excerpt excerpt = { records, ARRAY_SIZE(records), 0 };

	records[1].stretch.is_glimpse = true;
	kst_excerpt_tidy(&excerpt);
	CHECK_EQ(excerpt.count, 4);
	CHECK_EQ(excerpt.nr_stretches, 3);
	for (int i = 0; i < 3; i++) {
		CHECK_EQ(records[i].stretch.by, 9 - i);
		CHECK_EQ(kst_from(&records[i].stretch), i ? kst_to(&records[i - 1].stretch) : 0);
	}
}

int main(void)
{
	for (u64 number = 1; number <= 1500; number++) {
		use_seed(number);
		make_schedule();
		for (int i = 0; i < 4; i++)
			test_against_model();
		test_damage();
	}
	CHECK(nr_follows > 1000);
	test_deadlock();
	test_deep_chain();
	test_ring();
	test_tidy();
	return 0;
}
