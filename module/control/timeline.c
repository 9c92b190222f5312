// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sizes.h>

#include "base/clock.h"
#include "base/config.h"
#include "threads/table.h"
#include "timeline.h"

/* For what is written between counting the records and copying them. */
#define SPARE_RECORDS 1024

struct copy {
	const struct kst_ledger *ledger;
	struct kst_sieve sieve;
	struct kst_excerpt excerpt; /* without records, it only counts */
	size_t room;
	u64 now;
};

static void add(struct copy *copy, const union kst_record *record)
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
	unsigned int count = kst_timeline_glimpse(copy->ledger, thread, copy->now, records);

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
	union kst_record record;

	for (u64 nth = kst_ring_written(ring); nth-- && kst_ring_get(ring, nth, &record);) {
		kst_relax(nth);
		/* A wait may be written in hindsight, but a run is written as it ends. */
		if (kst_to(&record.stretch) < copy->sieve.from && !record.stretch.is_naming &&
		    kst_is_running(record.stretch.bucket))
			break;
		add(copy, &record);
	}
}

/* In this order, a stretch that ends meanwhile is there twice, and not missed. */
static void add_all(struct copy *copy)
{
	const struct kst_timeline *timeline = copy->ledger->timeline;
	int cpu;

	if (copy->ledger == kst_open_ledger())
		add_glimpses(copy);
	add_excerpt(copy, &timeline->last);
	for (int i = 0; i < KST_KEPT_PATHS; i++)
		add_excerpt(copy, &timeline->kept[i].excerpt);
	for_each_possible_cpu(cpu)
		add_ring(copy, &timeline->rings[cpu]);
}

static int take(struct kst_excerpt *excerpt, const struct kst_ledger *ledger,
		struct kst_sieve sieve, void (*add_some)(struct copy *copy))
{
	struct copy copy = { ledger, sieve, .now = kst_now() };

	copy.sieve.to = min(sieve.to, kst_ledger_clip(ledger, 0, copy.now));
	add_some(&copy);
	if (copy.excerpt.count > sieve.max_records)
		return -E2BIG;
	copy.room = copy.excerpt.count + SPARE_RECORDS;
	if (kst_ledger_is_running(ledger))
		copy.room += copy.excerpt.count / 4;
	copy.excerpt = (struct kst_excerpt){ kst_alloc(copy.room, sizeof(union kst_record)) };
	if (!copy.excerpt.records)
		return -ENOMEM;
	add_some(&copy);
	*excerpt = copy.excerpt;
	return 0;
}

int kst_excerpt_take(struct kst_excerpt *excerpt, const struct kst_ledger *ledger,
		     struct kst_sieve sieve)
{
	return take(excerpt, ledger, sieve, add_all);
}

/* They stay out of the rings, which many sleeping threads would fill. */
void kst_timeline_finish(struct kst_ledger *ledger)
{
	if (take(&ledger->timeline->last, ledger, KST_WHOLE_TIMELINE, add_glimpses))
		kst_count(KST_LOST_RECORDS);
}

static void pardon(struct kst_sweep *sweep, const union kst_record *record)
{
	if (!record->stretch.is_naming)
		kst_sweep_pardon(sweep, record->stretch.stack);
}

/* After the threads, from which the ids come. */
void kst_timeline_pardon(const struct kst_ledger *ledger, struct kst_sweep *sweep)
{
	const struct kst_timeline *timeline = ledger->timeline;
	union kst_record record;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct kst_ring *ring = &timeline->rings[cpu];

		for (u64 nth = kst_ring_written(ring); nth-- && kst_ring_get(ring, nth, &record);) {
			kst_relax(nth);
			pardon(sweep, &record);
		}
	}
	for (int i = 0; i < KST_KEPT_PATHS; i++)
		for (size_t n = 0; n < timeline->kept[i].excerpt.count; n++)
			pardon(sweep, &timeline->kept[i].excerpt.records[n]);
}

u64 kst_timeline_overwritten(const struct kst_timeline *timeline)
{
	u64 count = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		count += max_t(
			s64,
			kst_ring_written(&timeline->rings[cpu]) + 1 - timeline->rings[cpu].size, 0);
	return count;
}

int kst_timeline_init(struct kst_ledger *ledger)
{
	u32 size = kst_config.timeline_kb * SZ_1K / sizeof(union kst_record);
	struct kst_timeline *timeline;
	int cpu;

	BUILD_BUG_ON(sizeof(union kst_record) != 32 || KST_STACK_BITS != KST_ID_BITS);
	BUILD_BUG_ON(PID_MAX_LIMIT > BIT(KST_PID_BITS) || CONFIG_NR_CPUS > BIT(KST_CPU_BITS));

	/* Each ring is allowed by itself, so their sum needs a check of its own. */
	if (kst_config.timeline_kb * SZ_1K / PAGE_SIZE * num_possible_cpus() > totalram_pages() / 2)
		return -ENOMEM;
	timeline = kst_alloc(1, struct_size(timeline, rings, nr_cpu_ids));
	ledger->timeline = timeline;
	if (!timeline)
		return -ENOMEM;
	timeline->lap_mask = rounddown_pow_of_two(size / 4) - 1;
	for_each_possible_cpu(cpu) {
		timeline->rings[cpu].size = size;
		timeline->rings[cpu].records = kst_alloc(size, sizeof(union kst_record));
		if (!timeline->rings[cpu].records)
			return -ENOMEM;
	}
	if (!ledger->tallies[KST_WAITS].entries)
		return 0;
	ledger->blames = BIT(KST_NR_BUCKETS) - BIT(KST_FIRST_REASON);
	ledger->outliers = kst_alloc(1, sizeof(*ledger->outliers));
	return ledger->outliers ? kst_keeper_start(ledger) : -ENOMEM;
}

void kst_timeline_destroy(struct kst_ledger *ledger)
{
	struct kst_timeline *timeline = ledger->timeline;
	int cpu;

	if (!timeline)
		return;
	kst_keeper_stop(timeline);
	for_each_possible_cpu(cpu)
		kst_free(timeline->rings[cpu].records);
	for (int i = 0; i < KST_KEPT_PATHS; i++)
		kst_free(timeline->kept[i].excerpt.records);
	kst_free(timeline->last.records);
	kst_free(timeline);
	kst_free(ledger->outliers);
}
