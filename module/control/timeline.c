// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sizes.h>

#include "account/hindsight.h"
#include "base/clock.h"
#include "base/config.h"
#include "base/memory.h"
#include "threads/table.h"
#include "timeline.h"

/* For what is written between counting the records and copying them. */
#define SPARE_RECORDS 1024
/* What a copy for one path or one verdict has at most, as far as that can be helped. */
#define SOME_RECORDS 65536

struct copy {
	const struct kst_timeline *timeline;
	struct kst_sieve sieve;
	struct kst_excerpt excerpt; /* without records, it only counts */
	size_t room;
	u64 now;
};

static __always_inline void add(struct copy *copy, const union kst_record *record)
{
	const struct kst_stretch *stretch = &record->stretch;
	struct kst_excerpt *excerpt = &copy->excerpt;

	if (kst_to(stretch) <= copy->sieve.from ||
	    (!stretch->is_naming &&
	     (kst_from(stretch) >= copy->sieve.to || kst_length(stretch) < copy->sieve.min_ns)))
		return;
	if (!excerpt->records)
		excerpt->count++;
	else if (excerpt->count < copy->room)
		excerpt->records[excerpt->count++] = *record;
	else
		kst_count(KST_LOST_RECORDS);
}

static void add_glimpse(struct kst_thread *thread, struct task_struct *task, void *data)
{
	union kst_record records[KST_GLIMPSE_RECORDS];
	struct copy *copy = data;
	unsigned int count = kst_timeline_glimpse(copy->timeline, thread, task, copy->now, records);

	for (unsigned int i = 0; i < count; i++)
		add(copy, &records[i]);
}

static void add_glimpses(struct copy *copy)
{
	kst_visit_threads(add_glimpse, copy);
}

static void add_excerpt(struct copy *copy, const struct kst_excerpt *excerpt)
{
	for (size_t i = 0; i < excerpt->count; i++) {
		kst_relax(i);
		add(copy, &excerpt->records[i]);
	}
}

static void add_ring(struct copy *copy, const struct kst_ring *ring)
{
	unsigned int nr_earlier = 0;
	union kst_record record;

	kst_for_each_record(ring, end, &record) {
		/* A run is written as it ends, but for the two records before a long interrupt. */
		if (kst_to(&record.stretch) < copy->sieve.from && !record.stretch.is_naming &&
		    kst_is_running(record.stretch.bucket) && ++nr_earlier > 2)
			break;
		add(copy, &record);
		if (kst_from(&record.stretch) >= copy->sieve.to) {
			kst_ring_skip(ring, &end, copy->sieve.to);
			if (need_resched())
				cond_resched();
		}
	}
}

/* In this order, a stretch that ends meanwhile is there twice, and not missed. */
static void add_all(struct copy *copy)
{
	const struct kst_timeline *timeline = copy->timeline;
	int cpu;

	if (!timeline->is_finished)
		add_glimpses(copy);
	add_excerpt(copy, &timeline->last);
	for (int i = 0; i < KST_KEPT_PATHS; i++)
		add_excerpt(copy, &timeline->kept[i].excerpt);
	for_each_possible_cpu(cpu)
		add_ring(copy, timeline->rings[cpu]);
}

static int take(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
		struct kst_sieve sieve, void (*add_some)(struct copy *copy))
{
	struct copy copy = { timeline, sieve, .now = kst_now() };

	copy.sieve.to = min(sieve.to, kst_timeline_time(timeline, copy.now));
	add_some(&copy);
	if (copy.excerpt.count > sieve.max_records)
		return -E2BIG;
	copy.room = copy.excerpt.count + SPARE_RECORDS;
	if (!timeline->is_finished)
		copy.room += copy.excerpt.count / 4;
	copy.excerpt = (struct kst_excerpt){ kst_alloc(copy.room, sizeof(union kst_record)) };
	if (!copy.excerpt.records)
		return -ENOMEM;
	add_some(&copy);
	*excerpt = copy.excerpt;
	return 0;
}

int kst_excerpt_take(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
		     struct kst_sieve sieve)
{
	return take(excerpt, timeline, sieve, add_all);
}

int kst_excerpt_take_longest(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
			     u64 from, u64 to)
{
	struct kst_sieve sieve = { from, to, 0, SOME_RECORDS };
	int err;

	while ((err = kst_excerpt_take(excerpt, timeline, sieve)) == -E2BIG) {
		/* The rest is a name and a stretch for each of very many threads. */
		if (sieve.min_ns > (to - from) / 64)
			sieve.max_records = SIZE_MAX;
		else
			sieve.min_ns = sieve.min_ns * 8 ?: NSEC_PER_USEC;
	}
	return err;
}

int kst_excerpt_take_latest(struct kst_excerpt *excerpt, const struct kst_timeline *timeline,
			    u64 *from, u64 to)
{
	struct kst_sieve sieve = { *from, to, 0, 4 * SOME_RECORDS };
	union kst_record oldest;
	int cpu, err;

	for_each_possible_cpu(cpu) {
		const struct kst_ring *ring = timeline->rings[cpu];
		u64 written = kst_ring_written(ring), held = ring->size / 8 * 7;

		if (written <= held)
			continue;
		kst_for_each_record(ring, end, &oldest) {
			if (end > written - held)
				continue;
			sieve.from = max(sieve.from, min(kst_to(&oldest.stretch), to - 1));
			break;
		}
	}
	while ((err = kst_excerpt_take(excerpt, timeline, sieve)) == -E2BIG) {
		if (to - sieve.from < 20 * NSEC_PER_MSEC)
			sieve.max_records = SIZE_MAX;
		else
			sieve.from += (to - sieve.from) / 2;
	}
	*from = sieve.from;
	return err;
}

static void look_at_queue(struct kst_thread *thread, struct task_struct *task, void *now)
{
	kst_hindsight_queued(thread, task, *(u64 *)now);
}

void kst_timelines_catch_up(void)
{
	kst_visit_threads(look_at_queue, &(u64){ kst_now() });
}

void kst_timeline_publish(enum kst_timeline_id id, struct kst_timeline *timeline)
{
	/* A probe that sees it sees its rings. */
	smp_store_release(&kst_timelines[id], timeline);
	WRITE_ONCE(kst_tracing, kst_timelines[KST_OF_WINDOW] || kst_timelines[KST_OF_LISTENERS]);
	kst_timelines_tune();
}

void kst_timelines_tune(void)
{
	struct kst_timeline *sole = kst_timelines[KST_OF_WINDOW];

	if (kst_timelines[KST_OF_LISTENERS])
		sole = sole || kst_active(KST_TOTALS) ? NULL : kst_timelines[KST_OF_LISTENERS];
	smp_store_release(&kst_sole_timeline, sole); /* as in kst_timeline_publish() */
	WRITE_ONCE(kst_traced_interrupt_ns,
		   kst_tracing && kst_active(KST_TOTALS) ? 0 : KST_LONG_INTERRUPT_NS);
}

void kst_timeline_start(struct kst_timeline *timeline, u64 now)
{
	if (timeline->origin == KST_NEVER)
		WRITE_ONCE(timeline->origin, now);
	/* A probe that sees the start sees the origin. */
	smp_store_release(&timeline->start, now);
}

/* The glimpses stay out of the rings, which many sleeping threads would fill. */
void kst_timeline_finish(struct kst_timeline *timeline)
{
	if (timeline->is_finished)
		return;
	if (take(&timeline->last, timeline, KST_WHOLE_TIMELINE, add_glimpses))
		kst_count(KST_LOST_RECORDS);
	timeline->is_finished = true;
	kst_timeline_publish(KST_OF_WINDOW, NULL);
}

static void pardon(struct kst_sweep *sweep, const union kst_record *record)
{
	if (!record->stretch.is_naming)
		kst_sweep_pardon(sweep, record->stretch.stack);
}

static void pardon_excerpt(struct kst_sweep *sweep, const struct kst_excerpt *excerpt)
{
	for (size_t i = 0; i < excerpt->count; i++) {
		kst_relax(i);
		pardon(sweep, &excerpt->records[i]);
	}
}

/* After the threads, from which the ids come. */
void kst_timeline_pardon(const struct kst_timeline *timeline, struct kst_sweep *sweep)
{
	union kst_record record;
	int cpu;

	for_each_possible_cpu(cpu)
		kst_for_each_record(timeline->rings[cpu], end, &record)
			pardon(sweep, &record);
	for (int i = 0; i < KST_KEPT_PATHS; i++)
		pardon_excerpt(sweep, &timeline->kept[i].excerpt);
	pardon_excerpt(sweep, &timeline->last);
}

u64 kst_timeline_overwritten(const struct kst_timeline *timeline)
{
	union kst_record record;
	u64 count = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct kst_ring *ring = timeline->rings[cpu];
		u64 written = kst_ring_written(ring);
		s64 gone = written - READ_ONCE(ring->nr_long);

		if (written < ring->size - 1)
			continue;
		kst_for_each_record(ring, end, &record)
			gone--;
		count += max(gone, 1ll);
	}
	return count;
}

struct kst_timeline *kst_timeline_new(void)
{
	u32 size = kst_config.timeline_kb * SZ_1K / sizeof(struct kst_slot);
	struct kst_timeline *timeline;
	int cpu;

	BUILD_BUG_ON(sizeof(union kst_record) != 32 || KST_STACK_BITS != KST_ID_BITS);
	BUILD_BUG_ON(PID_MAX_LIMIT > BIT(KST_PID_BITS) || CONFIG_NR_CPUS > BIT(KST_CPU_BITS));

	/* Each ring is allowed by itself, so their sum needs a check of its own. */
	if (kst_config.timeline_kb * SZ_1K / PAGE_SIZE * num_possible_cpus() > totalram_pages() / 2)
		return NULL;
	timeline = kst_alloc(1, struct_size(timeline, rings, nr_cpu_ids));
	if (!timeline)
		return NULL;
	timeline->origin = KST_NEVER;
	timeline->start = KST_NEVER;
	timeline->end = KST_NEVER;
	timeline->lap_mask = -(u64)rounddown_pow_of_two(size / 4);
	for_each_possible_cpu(cpu) {
		struct kst_ring *ring =
			kst_alloc_near(cpu, sizeof(*ring) + size * sizeof(struct kst_slot));

		if (!ring) {
			kst_timeline_free(timeline);
			return NULL;
		}
		*ring = (struct kst_ring){ (void *)(ring + 1), .size = size, .cpu = cpu };
		timeline->rings[cpu] = ring;
	}
	return timeline;
}

void kst_timeline_free(struct kst_timeline *timeline)
{
	int cpu;

	if (!timeline)
		return;
	for_each_possible_cpu(cpu)
		kst_free(timeline->rings[cpu]);
	for (int i = 0; i < KST_KEPT_PATHS; i++)
		kst_free(timeline->kept[i].excerpt.records);
	kst_free(timeline->last.records);
	kst_free(timeline);
}
