// SPDX-License-Identifier: GPL-2.0
/*
 * The walk goes back in time and never forward, with a stack of the threads that are waiting for the
 * one at hand. Each turn of it gives a step, or pushes or pops a thread.
 */
#include "order.h"
#include "path.h"

/* The stretches of one thread: a pid can have several. */
struct kst_life {
	const struct kst_stretch *first, *end;
	struct kst_life *parent; /* if its fork is known */
	struct kst_frame *frame; /* the uppermost that it has on the stack */
	u32 judged; /* the walk that @is_kin is about */
	bool is_kin;
};

struct kst_frame {
	struct kst_life *life;
	struct kst_frame *shadowed; /* the next lower frame of that life */
	/* The nearest frame, this or a lower, that is cut to a wait. All above it share its @from. */
	struct kst_frame *base;
	const struct kst_stretch *wait; /* through which the walk last left it */
	void *via;
	u64 from;
};

struct walk {
	struct kst_graph *graph;
	struct kst_path_visitor *visitor;
	struct kst_life *own;
	struct kst_frame *top;
	u64 from, now;
};

static bool is_birth(const struct kst_stretch *stretch)
{
	return stretch->ending == KST_FORKED;
}

static bool leads_on(const struct kst_stretch *stretch)
{
	return stretch->ending >= KST_ENDED_BY_THREAD && stretch->bucket > KST_PREEMPTED &&
	       (!kst_cause_is_final(kst_stretch_cause(stretch)) ||
		stretch->ending == KST_ENDED_BY_IRQ_THREAD);
}

static bool starts_before(const struct kst_stretch *stretch, u64 time)
{
	return kst_from(stretch) < time;
}

static bool is_up_to(u64 key, const struct kst_stretch *stretch, u64 wanted, u64 time)
{
	return key < wanted || (key == wanted && starts_before(stretch, time));
}

/* The thread that had @pid just before @time, or NULL if the timeline has nothing of it by then. */
static struct kst_life *life_at(const struct kst_graph *graph, u32 pid, u64 time)
{
	struct kst_life *lives = graph->lives;
	size_t n;

	kst_count_while(n, graph->nr_lives,
			is_up_to(lives[n].first->pid, lives[n].first, pid, time));
	return n && lives[n - 1].first->pid == pid ? &lives[n - 1] : NULL;
}

static const struct kst_stretch *last_before(const struct kst_life *life, u64 time)
{
	size_t n;

	kst_count_while(n, life->end - life->first, starts_before(&life->first[n], time));
	return n ? &life->first[n - 1] : NULL;
}

static const struct kst_stretch *last_run_before(const struct kst_graph *graph, u32 cpu, u64 time)
{
	const struct kst_stretch **runs = graph->runs;
	size_t n;

	kst_count_while(n, graph->nr_runs, is_up_to(runs[n]->cpu, runs[n], cpu, time));
	return n && runs[n - 1]->cpu == cpu ? runs[n - 1] : NULL;
}

static bool is_born_since(const struct kst_life *life, u64 time)
{
	return is_birth(life->first) && !starts_before(life->first, time);
}

/* Whether @life descends from the span's thread. Each ancestor is judged once in a walk. */
static bool is_kin(const struct walk *walk, struct kst_life *life)
{
	struct kst_life *known = life;
	bool kin;

	while (known && known->judged != walk->graph->nr_walks)
		known = known->parent;
	kin = known && known->is_kin;
	for (; life != known; life = life->parent) {
		life->judged = walk->graph->nr_walks;
		life->is_kin = kin;
	}
	return kin;
}

/* Gives the time from @from, or from the top frame's limit, up to now. */
static void give(struct walk *walk, u64 from, struct kst_path_step step)
{
	step.from = max(from, walk->top->from);
	step.to = walk->now;
	walk->now = step.from;
	walk->visitor->step(walk->visitor, &step);
}

static void give_own(struct walk *walk, const struct kst_stretch *stretch)
{
	struct kst_path_step step = { stretch, .via = walk->top->via };
	enum kst_cause cause = kst_stretch_cause(stretch);
	const struct kst_stretch *run = NULL;
	const struct kst_life *masker = NULL;
	u64 from = kst_from(stretch);

	if (cause == KST_FOR_QUEUE || cause == KST_FOR_PREEMPT_OFF)
		run = last_run_before(walk->graph, stretch->cpu, walk->now);
	if (cause == KST_FOR_IRQS_OFF)
		masker = life_at(walk->graph, stretch->by, walk->now);
	if (masker)
		step.rival = last_before(masker, walk->now);
	if (run && kst_to(run) >= walk->now) {
		step.rival = run;
		from = max(from, kst_from(run));
	} else if (run) {
		from = max(from, kst_to(run));
	}
	give(walk, from, step);
}

/* The top thread does not explain the time from @from, so that is the wait below it. */
static void give_back(struct walk *walk, u64 from, bool closes_cycle)
{
	const struct kst_frame *waiter = walk->top - 1;

	give(walk, max(from, kst_from(waiter->wait)),
	     (struct kst_path_step){ waiter->wait, .via = waiter->via,
				     .closes_cycle = closes_cycle });
}

static void occupy(struct kst_frame *frame, struct kst_life *life)
{
	frame->life = life;
	frame->shadowed = life->frame;
	life->frame = frame;
}

static void pop(struct walk *walk)
{
	walk->top->life->frame = walk->top->shadowed;
	walk->top--;
}

static bool is_waiting(const struct walk *walk, const struct kst_frame *frame)
{
	return frame && frame->wait && starts_before(frame->wait, walk->now);
}

/* Goes back down to @life if the walk has come from it and is past its wait, as in a pipeline. */
static bool return_to(struct walk *walk, const struct kst_life *life)
{
	struct kst_frame *frame = life->frame;

	if (!frame || frame < walk->top->base || is_waiting(walk, frame))
		return false;
	while (walk->top > frame)
		pop(walk);
	return true;
}

/* The top thread can't explain the time from @from. The one that was followed to it may. */
static void miss(struct walk *walk, u64 from)
{
	struct kst_frame *top = walk->top;
	bool was_followed = top != top->base;

	if (was_followed && !is_waiting(walk, top - 1))
		pop(walk);
	else
		give(walk, was_followed ? max(from, kst_from(top[-1].wait)) : from,
		     (struct kst_path_step){ .via = top->via });
}

static void enter(struct walk *walk, const struct kst_stretch *wait)
{
	struct kst_life *life = life_at(walk->graph, wait->by, kst_to(wait));
	bool is_lock = kst_cause_is_lock(kst_stretch_cause(wait));
	bool follows = life && life != walk->own && is_born_since(life, walk->from) && !is_lock &&
		       is_kin(walk, life);
	struct kst_frame *waiter = walk->top, *top = waiter + 1;
	void *via;

	waiter->wait = wait;
	if (follows && return_to(walk, life))
		return;
	via = walk->visitor->enter(walk->visitor, waiter->via, wait);
	/* Back in a thread that is past its wait, nobody is kept waiting but for a lock. */
	if (life && life->frame && !is_waiting(walk, life->frame) && !is_lock)
		via = life->frame->via;
	if (!life || top == walk->graph->frames + walk->graph->nr_frames) {
		give(walk, kst_from(wait), (struct kst_path_step){ .via = via });
		return;
	}
	*top = (struct kst_frame){ .base = follows ? waiter->base : top,
				   .via = via,
				   .from = follows ? waiter->from :
						     max(waiter->from, kst_from(wait)) };
	occupy(top, life);
	walk->top = top;
}

/* The walk has reached the top thread's first stretch. */
static void pass_birth(struct walk *walk)
{
	struct kst_frame *top = walk->top;
	struct kst_life *parent = top->life->parent;
	bool is_own = top == walk->graph->frames + 1;

	if (is_own || !parent) {
		miss(walk, 0);
	} else if (top == top->base && kst_cause_is_lock(kst_stretch_cause(top[-1].wait))) {
		give_back(walk, 0, false);
	} else if (!return_to(walk, parent)) {
		top->life->frame = top->shadowed;
		top->wait = NULL;
		occupy(top, parent);
	}
}

/*
 * A kernel thread that was idle had not been given the job yet, or was never doing it. One that
 * does interrupts' work was doing others' before that.
 */
static bool is_bystander(const struct walk *walk, const struct kst_stretch *stretch,
			 enum kst_ending ending)
{
	const struct kst_frame *waiter = walk->top - 1;

	return is_waiting(walk, waiter) && waiter->wait->ending == ending &&
	       kst_stretch_class(stretch) == KST_IDLING;
}

static void turn(struct walk *walk)
{
	struct kst_frame *top = walk->top;
	const struct kst_stretch *stretch = last_before(top->life, walk->now);

	if (!stretch)
		pass_birth(walk);
	else if (kst_to(stretch) < walk->now)
		miss(walk, kst_to(stretch));
	else if (is_bystander(walk, stretch, KST_ENDED_BY_IRQ_THREAD))
		give_back(walk, 0, false);
	else if (is_bystander(walk, stretch, KST_ENDED_BY_KTHREAD))
		give_back(walk, kst_from(stretch), false);
	else if (!leads_on(stretch))
		give_own(walk, stretch);
	else if (is_waiting(walk, top->shadowed) && is_waiting(walk, top - 1))
		give_back(walk, kst_from(stretch), true);
	else
		enter(walk, stretch);
}

void kst_path_walk(struct kst_graph *graph, u32 pid, u64 from, u64 to,
		   struct kst_path_visitor *visitor)
{
	/* The first frame stays empty, so that each has one below it. */
	struct walk walk = { graph, visitor, life_at(graph, pid, to), graph->frames + 1, from, to };

	*walk.top = (struct kst_frame){ .base = walk.top, .from = from };
	if (!walk.own) {
		if (from < to)
			miss(&walk, from);
		return;
	}
	occupy(walk.top, walk.own);
	walk.own->judged = ++graph->nr_walks;
	walk.own->is_kin = true;
	for (u32 i = 0; walk.top > graph->frames; i++) {
		kst_relax(i);
		if (walk.now <= walk.top->from)
			pop(&walk);
		else
			turn(&walk);
	}
}

static u64 by_cpu(const void *run)
{
	return (*(const struct kst_stretch *const *)run)->cpu;
}

static u64 by_start(const void *run)
{
	return kst_from(*(const struct kst_stretch *const *)run);
}

static int order_runs(struct kst_graph *graph)
{
	void *scratch = kst_order_scratch(graph->nr_runs, sizeof(void *));

	if (!scratch)
		return -ENOMEM;
	kst_order_by(graph->runs, graph->nr_runs, sizeof(void *), by_start, scratch);
	kst_order_by(graph->runs, graph->nr_runs, sizeof(void *), by_cpu, scratch);
	kst_free(scratch);
	return 0;
}

static bool starts_life(const struct kst_stretch *stretches, size_t i)
{
	return !i || stretches[i].pid != stretches[i - 1].pid || is_birth(&stretches[i]);
}

int kst_graph_init(struct kst_graph *graph, const struct kst_stretch *stretches, size_t count)
{
	size_t nr_lives = 0, nr_runs = 0;
	struct kst_life *life;

	/* Each further frame was entered through a wait of its own. */
	*graph = (struct kst_graph){ .nr_frames = 2 };
	for (size_t i = 0; i < count; i++) {
		kst_relax(i);
		nr_lives += starts_life(stretches, i);
		nr_runs += stretches[i].bucket < KST_FIRST_REASON;
		graph->nr_frames += leads_on(&stretches[i]);
	}
	graph->lives = kst_alloc(nr_lives, sizeof(*graph->lives));
	graph->runs = kst_alloc(nr_runs, sizeof(void *));
	graph->frames = kst_alloc(graph->nr_frames, sizeof(*graph->frames));
	if (!graph->lives || !graph->runs || !graph->frames)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		kst_relax(i);
		if (starts_life(stretches, i))
			graph->lives[graph->nr_lives++].first = &stretches[i];
		graph->lives[graph->nr_lives - 1].end = &stretches[i + 1];
		if (stretches[i].bucket < KST_FIRST_REASON)
			graph->runs[graph->nr_runs++] = &stretches[i];
	}
	/* A parent's life starts before its child's, so no thread is its own ancestor. */
	for (life = graph->lives; life < graph->lives + nr_lives; life++)
		if (is_birth(life->first))
			life->parent = life_at(graph, life->first->by, kst_from(life->first));
	return order_runs(graph);
}

void kst_graph_destroy(struct kst_graph *graph)
{
	kst_free(graph->lives);
	kst_free(graph->runs);
	kst_free(graph->frames);
}
