// SPDX-License-Identifier: GPL-2.0
/* Saves the paths of the longest waits before the rings overwrite them. Walker. */
#include "core/path.h"
#include "timeline.h"

#define MIN_WAIT_NS (5 * NSEC_PER_MSEC)
/* Past this, the shortest stretches are left out. */
#define MAX_KEPT 4096
#define FIRST_CUT_NS 1024ull
/* The records of a copy that serves several paths. */
#define MAX_SHARED 131072

struct marker {
	struct kst_path_visitor visitor;
	struct kst_excerpt excerpt;
	struct kst_graph graph;
	bool *wanted; /* for each record */
};

static void mark(struct kst_path_visitor *visitor, const struct kst_stretch *stretch)
{
	struct marker *marker = container_of(visitor, struct marker, visitor);

	if (stretch)
		marker->wanted[(const union kst_record *)stretch - marker->excerpt.records] = true;
}

static void *mark_wait(struct kst_path_visitor *visitor, void *via, const struct kst_stretch *wait)
{
	mark(visitor, wait);
	return NULL;
}

static void mark_step(struct kst_path_visitor *visitor, const struct kst_path_step *step)
{
	mark(visitor, step->stretch);
	mark(visitor, step->rival);
}

/* Each wanted stretch of @min_ns or more, with its name. Copies to @into unless that is NULL. */
static size_t pick(const struct marker *marker, u64 min_ns, union kst_record *into)
{
	const struct kst_excerpt *excerpt = &marker->excerpt;
	const union kst_record *name = excerpt->records + excerpt->nr_stretches, *last = NULL;
	const union kst_record *end = excerpt->records + excerpt->count;
	size_t count = 0;

	for (size_t i = 0; i < excerpt->nr_stretches; i++) {
		const struct kst_stretch *stretch = &excerpt->records[i].stretch;

		kst_relax(i);
		if (!marker->wanted[i] || kst_length(stretch) < min_ns)
			continue;
		if (into)
			into[count].stretch = *stretch;
		count++;
		while (name < end &&
		       (name->naming.pid < stretch->pid ||
			(name->naming.pid == stretch->pid && name->naming.to < kst_to(stretch) &&
			 !name->naming.is_glimpse)))
			name++;
		if (name == end || name == last || name->naming.pid != stretch->pid)
			continue;
		if (into)
			into[count] = *name;
		count++;
		last = name;
	}
	return count;
}

static int save(const struct marker *marker, struct kst_excerpt *kept)
{
	u64 min_ns = 1;
	size_t count;

	while ((count = pick(marker, min_ns, NULL)) > MAX_KEPT)
		min_ns = max(min_ns * 4, FIRST_CUT_NS);
	kept->records = kst_alloc(count, sizeof(*kept->records));
	if (!kept->records)
		return -ENOMEM;
	kept->count = pick(marker, min_ns, kept->records);
	return 0;
}

/* Makes @marker ready for paths that lie in its excerpt, unless taking that ended in @err. */
static int prepare(struct marker *marker, int err)
{
	if (err)
		return err;
	kst_excerpt_tidy(&marker->excerpt);
	marker->wanted = kst_alloc(marker->excerpt.nr_stretches, sizeof(bool));
	if (!marker->wanted)
		return -ENOMEM;
	return kst_graph_init(&marker->graph, &marker->excerpt.records->stretch,
			      marker->excerpt.nr_stretches);
}

static void release(struct marker *marker)
{
	kst_graph_destroy(&marker->graph);
	kst_free(marker->wanted);
	kst_free(marker->excerpt.records);
}

static int keep_from(struct marker *marker, struct kst_kept *kept)
{
	memset(marker->wanted, 0, marker->excerpt.nr_stretches * sizeof(bool));
	kst_path_walk(&marker->graph, kept->pid, kept->start, kept->end, &marker->visitor);
	return save(marker, &kept->excerpt);
}

static void keep_alone(const struct kst_timeline *timeline, struct kst_kept *kept)
{
	struct marker marker = { { mark_wait, mark_step } };
	int err = kst_excerpt_take_longest(&marker.excerpt, timeline, kept->start, kept->end);

	if (prepare(&marker, err) || keep_from(&marker, kept))
		kst_count(KST_LOST_RECORDS);
	release(&marker);
}

/* Where many threads wait at once, one copy of the rings serves all of their paths. */
static void keep(struct kst_timeline *timeline, unsigned long fresh)
{
	struct kst_sieve all = { KST_NEVER, 0, 0, MAX_SHARED };
	struct marker marker = { { mark_wait, mark_step } };
	int i, err = -E2BIG;
	u64 sum = 0;

	for_each_set_bit(i, &fresh, KST_KEPT_PATHS) {
		all.from = min(all.from, timeline->kept[i].start);
		all.to = max(all.to, timeline->kept[i].end);
		sum += timeline->kept[i].end - timeline->kept[i].start;
	}
	if (fresh && sum > all.to - all.from)
		err = prepare(&marker, kst_excerpt_take(&marker.excerpt, timeline, all));
	for_each_set_bit(i, &fresh, KST_KEPT_PATHS)
		if (err || keep_from(&marker, &timeline->kept[i]))
			keep_alone(timeline, &timeline->kept[i]);
	release(&marker);
}

/* False unless @stall is worth it, and among the @count longest in @pool. */
static bool is_chosen(const struct kst_worst *pool, unsigned int slot, unsigned int count,
		      struct kst_stall *stall)
{
	unsigned int longer = 0;

	if (!kst_worst_read(pool, slot, stall) || stall->ns < MIN_WAIT_NS)
		return false;
	for (unsigned int i = 0; i < KST_WORST_SLOTS; i++)
		longer += READ_ONCE(pool->ns[i]) > stall->ns;
	return longer < count;
}

static struct kst_kept *find_kept(struct kst_timeline *timeline, const struct kst_stall *stall)
{
	for (struct kst_kept *kept = timeline->kept; kept < timeline->kept + KST_KEPT_PATHS; kept++)
		if (kept->pid == stall->who.pid && kept->start == stall->start)
			return kept;
	return NULL;
}

/* Adds a bit to @taken for each chosen wait that has a place. With @fresh, it gives the others one. */
static void go_through(const struct kst_ledger *ledger, unsigned long *taken, unsigned long *fresh)
{
	const struct {
		const struct kst_worst *pool;
		unsigned int count;
	} shares[] = { { &ledger->outliers->pools[KST_SURE], KST_KEPT_PATHS / 2 },
		       { ledger->worst, KST_KEPT_PATHS / 4 },
		       { &ledger->outliers->pools[KST_EARLY], KST_KEPT_PATHS / 4 } };
	struct kst_timeline *timeline = ledger->timeline;
	struct kst_stall stall;

	for (unsigned int i = 0; i < ARRAY_SIZE(shares); i++) {
		for (unsigned int slot = 0; slot < KST_WORST_SLOTS; slot++) {
			struct kst_kept *kept;

			if (!is_chosen(shares[i].pool, slot, shares[i].count, &stall))
				continue;
			kept = find_kept(timeline, &stall);
			if (!kept && fresh && ffz(*taken) < KST_KEPT_PATHS) {
				kept = &timeline->kept[ffz(*taken)];
				kst_free(kept->excerpt.records);
				*kept = (struct kst_kept){ .start = stall.start,
							   .end = stall.start + stall.ns,
							   .pid = stall.who.pid };
				__set_bit(kept - timeline->kept, fresh);
			}
			if (kept)
				__set_bit(kept - timeline->kept, taken);
		}
	}
}

void kst_keep_paths(const struct kst_ledger *ledger)
{
	unsigned long taken = 0, fresh = 0;

	/* A wait that comes from here on calls again. */
	smp_store_mb(ledger->timeline->has_news, false);
	go_through(ledger, &taken, NULL);
	go_through(ledger, &taken, &fresh);
	keep(ledger->timeline, fresh);
}
