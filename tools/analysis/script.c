// SPDX-License-Identifier: GPL-2.0
/*
 * Works out what the target's threads have to wait for from each other. Every link leads from one
 * time to the same or a later one, so they have no cycle.
 */
#include "analysis/whatif.h"

/* A thread's exit is over within this much of its time, and it is dead this soon after its signal. */
#define EXIT_NS NSEC_PER_MSEC
#define DYING_NS (20 * NSEC_PER_MSEC)
#define PIPE_PAGES 16L

#define index_of(script, one) ((guint)((one) - (struct actor *)(script)->actors->data))

static u64 end_of(const struct actor *actor)
{
	return kst_to(actor->end - 1);
}

static bool is_blocked(const struct kst_stretch *stretch)
{
	return stretch->bucket > KST_PREEMPTED;
}

static bool is_before(const struct kst_stretch *stretch, u64 pid, u64 time)
{
	return stretch->pid < pid || (stretch->pid == pid && kst_from(stretch) < time);
}

static const struct kst_stretch *stretch_at(const struct actor *actor, u64 time)
{
	size_t n;

	kst_count_while(n, actor->end - actor->first, kst_from(&actor->first[n]) < time);
	return &actor->first[n ? n - 1 : 0];
}

/* The one that had @pid just before @time, or NULL. */
static struct actor *actor_at(const struct script *script, u64 pid, u64 time)
{
	struct actor *all = (void *)script->actors->data;
	size_t n;

	kst_count_while(n, script->actors->len, is_before(all[n].first, pid, time));
	return n && all[n - 1].first->pid == pid && time <= end_of(&all[n - 1]) + EXIT_NS ?
		       &all[n - 1] :
		       NULL;
}

/* A thread that dies of a signal has not waited for anything of its own. */
static const struct kst_stretch *fatal_wait(const struct actor *actor)
{
	const struct kst_stretch *wait = actor->end;

	while (actor->naming->exited && wait-- > actor->first &&
	       kst_to(wait) + DYING_NS > end_of(actor))
		if (is_blocked(wait) && wait->ending == KST_ENDED_BY_NOBODY && !wait->unfinished &&
		    kst_stretch_class(wait) != KST_STALLED)
			return wait;
	return NULL;
}

static void find_actors(struct script *script)
{
	const GArray *stretches = script->recording->timeline.stretches;
	const struct kst_stretch *first = (void *)stretches->data, *end = first + stretches->len;

	while (first < end) {
		struct actor actor = { first, first + 1 };

		while (actor.end < end && actor.end->pid == first->pid &&
		       actor.end->ending != KST_FORKED)
			actor.end++;
		first = actor.end;
		actor.naming = naming_at(script->recording, actor.first->pid, end_of(&actor));
		while (actor.first < actor.end && kst_to(actor.first) <= script->run->from)
			actor.first++;
		if (actor.first == actor.end ||
		    !(actor.naming->selected || actor.naming->is_left_out))
			continue;
		actor.fatal = fatal_wait(&actor);
		g_array_append_val(script->actors, actor);
	}
}

/* @to can't pass its time @awaits until @from has reached its time @gives. */
static void add_link(struct script *script, const struct actor *from, u64 gives,
		     const struct actor *to, u64 awaits, struct link link)
{
	const struct kst_stretch *then = stretch_at(from, gives);

	/* Clocks differ a little between CPUs, so a wakeup can seem to come from inside a wait. */
	if (then->bucket >= KST_FIRST_REASON && gives < kst_to(then))
		gives = kst_from(then);
	link.from = index_of(script, from);
	link.to = index_of(script, to);
	add_row(script->cues, struct cue, gives, link.from, CUE_GIVES, script->links->len);
	add_row(script->cues, struct cue, awaits, link.to, CUE_AWAITS, script->links->len);
	g_array_append_val(script->links, link);
}

/*
 * How far the writer that @wait holds up must have come for its reader to end that wait. The reader is
 * behind by what the pipe holds: no more than it has left to do at the end, and a page for each wakeup.
 */
static u64 written_by(const struct actor *writer, const struct kst_stretch *wait, u64 left_ns)
{
	const struct kst_stretch *earlier = wait;

	for (int pages = 0; pages < PIPE_PAGES && earlier > writer->first &&
			    wait - earlier < 16 * PIPE_PAGES &&
			    kst_from(earlier) + left_ns > kst_from(wait);)
		pages += (--earlier)->what == wait->what;
	return kst_from(earlier);
}

/* Returns whether another actor has ended @wait. */
static bool link_wait(struct script *script, const struct actor *actor, u64 *last_write,
		      const struct kst_stretch *wait)
{
	enum kst_cause cause = kst_stretch_cause(wait);
	const struct actor *waker = actor_at(script, wait->by, kst_to(wait));

	if ((wait->ending != KST_ENDED_BY_THREAD && wait->ending != KST_ENDED_BY_EXIT) ||
	    kst_cause_is_final(cause) || !waker || waker == actor ||
	    (waker->fatal && kst_to(wait) > kst_from(waker->fatal)))
		return false;
	add_link(script, waker, kst_to(wait), actor, kst_to(wait), (struct link){ .wait = wait });
	/* A reader that is made faster must not read what has not been written. */
	if (cause != KST_FOR_PIPE_WRITE && cause != KST_FOR_SOCKET_WRITE)
		return true;
	*last_write = *last_write ?: kst_to(wait);
	add_link(script, actor,
		 written_by(actor, wait, end_of(waker) - MIN(*last_write, end_of(waker))), waker,
		 kst_to(wait),
		 (struct link){ .cause = cause == KST_FOR_PIPE_WRITE ? KST_FOR_PIPE_READ :
								       KST_FOR_SOCKET_READ });
	return true;
}

static bool is_same_wait(const struct kst_stretch *a, const struct kst_stretch *b)
{
	return a && a->stack == b->stack && a->what == b->what;
}

/* Timeouts that a thread ends at last are one wait. */
static void cast(struct script *script, const struct actor *actor)
{
	const struct kst_stretch *shared = NULL;
	u64 last_write = 0;

	for (const struct kst_stretch *stretch = actor->end; stretch-- > actor->first;) {
		enum casting role = OWN;

		if (is_blocked(stretch) && link_wait(script, actor, &last_write, stretch)) {
			role = SHARED;
			shared = stretch;
		} else if (stretch == actor->fatal || (is_same_wait(shared, stretch) &&
						       (kst_is_by_interrupt(stretch->ending) ||
							stretch->ending == KST_HELD))) {
			role = ELASTIC;
		} else if (is_blocked(stretch)) {
			shared = NULL;
		}
		role_of(script, stretch) = role;
	}
}

/* A parent that finds its child gone does not wait, so the timeline has nothing of that join. */
static void link_family(struct script *script, const struct actor *child, const GPtrArray *joins)
{
	const struct kst_stretch *birth = child->first, *const *all = (void *)joins->pdata;
	const struct actor *parent = actor_at(script, birth->by, kst_from(birth));
	u64 joined;
	size_t n;

	if (birth->ending != KST_FORKED || !parent || parent == child)
		return;
	add_link(script, parent, kst_from(birth), child, kst_from(birth), (struct link){});
	if (!child->naming->exited || child->fatal)
		return;
	/* It has told its parent a moment before its last switch. */
	kst_count_while(n, joins->len,
			all[n] < parent->first ||
				(all[n] < parent->end && kst_to(all[n]) + EXIT_NS < end_of(child)));
	joined = n < joins->len && all[n] < parent->end ?
			 kst_to(all[n]) :
			 end_of(parent) - MIN(EXIT_NS, end_of(parent));
	if (joined >= end_of(child))
		add_link(script, child, end_of(child), parent, joined,
			 (struct link){ .cause = KST_FOR_CHILD });
}

static int earlier_cue_first(const void *a, const void *b)
{
	const struct cue *left = a, *right = b;

	return larger_first(right->actor, left->actor)	     ?:
		       larger_first(right->time, left->time) ?:
							       larger_first(right->kind, left->kind);
}

static void add_cue(struct script *script, u64 pid, u64 time, enum cue_kind kind, guint index)
{
	const struct actor *actor = actor_at(script, pid, time);

	if (actor)
		add_row(script->cues, struct cue, time, index_of(script, actor), kind, index);
}

struct script script_new(const struct recording *recording, const struct path *run)
{
	GArray *stretches = recording->timeline.stretches;
	struct script script = { recording,
				 run,
				 arena_new(guint8, stretches->len),
				 arena_array(sizeof(struct actor)),
				 arena_array(sizeof(struct link)),
				 arena_array(sizeof(struct cue)) };
	g_autoptr(GPtrArray) joins = g_ptr_array_new();

	find_actors(&script);
	for_each_row(struct kst_stretch, wait, stretches)
		if (kst_stretch_cause(wait) == KST_FOR_CHILD || wait->ending == KST_ENDED_BY_EXIT)
			g_ptr_array_add(joins, wait);
	for_each_row(const struct actor, actor, script.actors) {
		cast(&script, actor);
		link_family(&script, actor, joins);
	}
	for_each_row(const struct naming, naming, recording->namings)
		add_cue(&script, naming->thread.pid, naming->until_ns, CUE_NAME, naming_nr);
	add_cue(&script, run->thread.pid, run->to, CUE_END, 0);
	g_array_sort(script.cues, earlier_cue_first);
	for_each_row(struct actor, actor, script.actors)
		actor->first_cue = script.cues->len;
	for (guint i = script.cues->len; i--;)
		g_array_index(script.actors, struct actor,
			      g_array_index(script.cues, struct cue, i).actor)
			.first_cue = i;
	return script;
}
