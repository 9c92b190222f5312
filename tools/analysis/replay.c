// SPDX-License-Identifier: GPL-2.0
/*
 * Plays a script in a new time. The threads that want a CPU share the CPUs equally, so each of them
 * gains CPU time at one rate, and one clock counts that for all.
 */
#include "analysis/whatif.h"

/* In the new timeline. On CPUs of their own, no wait for a CPU is given a rival that it never had. */
#define RUNNING_CPU 0
#define QUEUED_CPU 1

#define WHOLE 1000000

struct player {
	const struct actor *actor;
	const struct kst_stretch *at;
	const struct cue *cue;
	const struct link *awaited;
	u64 cursor; /* how far it has come, in recorded time */
	double pace; /* the new time for each recorded nanosecond of @at; below 0 until that is known */
	double due; /* by the clock of the queue that it is in */
	/* The piece of @at that is not yet in the new timeline: its start, and its CPU time. */
	double since, cpu_ns;
	bool is_new;
};

struct stage {
	struct kst_path_visitor visitor;
	const struct script *script;
	struct replay *replay;
	struct kst_graph *graph;
	struct player *players;
	guint8 *given; /* by link */
	double *gone; /* by run of the graph: the time up to it in which nobody need queue any more */
	double removed_ns; /* of the path that is being walked */
	GPtrArray *sleeping, *running; /* heaps, with the first to be due on top */
	GPtrArray *ready;
	double now, cpu_clock, end;
};

static double share_of(struct stage *stage, const struct kst_stretch *stretch)
{
	return removal_share(stage->replay->removal, stretch,
			     role_of(stage->script, stretch) > OWN);
}

/* A step goes as far as any wait on the way to it does. */
static void *enter_wait(struct kst_path_visitor *visitor, void *via, const struct kst_stretch *wait)
{
	double share = removal_share(((struct stage *)visitor)->replay->removal, wait, true);

	return (void *)MAX((long)via, lround(share * WHOLE));
}

static void take_step(struct kst_path_visitor *visitor, const struct kst_path_step *step)
{
	struct stage *stage = (struct stage *)visitor;
	double share = (double)(long)step->via / WHOLE;

	share = fmax(share, step->stretch ? share_of(stage, step->stretch) : 0);
	share = fmax(share, step->rival ? share_of(stage, step->rival) : 0);
	stage->removed_ns += share * (double)(step->to - step->from);
}

static void sum_runs(struct stage *stage)
{
	stage->gone = g_new0(double, stage->graph->nr_runs + 1);
	for (size_t i = 0; i < stage->graph->nr_runs; i++) {
		const struct kst_stretch *run = stage->graph->runs[i];
		bool is_played = role_of(stage->script, run);
		double share = is_played && stage->replay->cpus ? 1 : share_of(stage, run);

		stage->gone[i + 1] = stage->gone[i] + share * (double)kst_length(run);
	}
}

static double gone_by(const struct stage *stage, u64 cpu, u64 time)
{
	const struct kst_stretch **runs = stage->graph->runs;
	size_t n;

	kst_count_while(n, stage->graph->nr_runs,
			runs[n]->cpu < cpu || (runs[n]->cpu == cpu && kst_from(runs[n]) < time));
	if (!n || runs[n - 1]->cpu != cpu || kst_to(runs[n - 1]) <= time)
		return stage->gone[n];
	return stage->gone[n] -
	       (stage->gone[n] - stage->gone[n - 1]) *
		       fraction(kst_to(runs[n - 1]) - time, kst_length(runs[n - 1]));
}

/* How much of @stretch its thread still has to get through by itself. */
static double pace_of(struct stage *stage, const struct kst_stretch *stretch)
{
	double share = share_of(stage, stretch), length = (double)kst_length(stretch);
	u64 from = kst_from(stretch), to = kst_to(stretch);

	stage->replay->matched_ns += share * length;
	if (role_of(stage->script, stretch) != OWN)
		return share ? 1 - share : 0;
	stage->removed_ns = 0;
	if (kst_stretch_cause(stretch) == KST_FOR_QUEUE) {
		stage->removed_ns =
			gone_by(stage, stretch->cpu, to) - gone_by(stage, stretch->cpu, from);
		stage->replay->matched_ns += stage->replay->cpus ? 0 : stage->removed_ns;
	} else if (!share && stretch->ending >= KST_ENDED_BY_THREAD) {
		/* Threads outside the target answer as they did, but for what is removed of them. */
		kst_path_walk(stage->graph, stretch->pid, from, to, &stage->visitor);
		stage->replay->matched_ns += stage->removed_ns;
	}
	/* A thread with no time at all would be lost from the new timeline. */
	return fmax((1 - share) * (1 - stage->removed_ns / length),
		    stretch->bucket < KST_FIRST_REASON ? 2 / length : 0);
}

static u64 new_time(const struct stage *stage, double time)
{
	return saturated(fmin(round(time * stage->replay->scale), 0x1p56));
}

/* Adds @piece to the new timeline, from the end of the last one to @time. */
static void emit(struct stage *stage, struct player *player, struct kst_stretch piece, double time)
{
	u64 from = stage->replay->result ? new_time(stage, player->since) : 0;
	u64 to = stage->replay->result ? new_time(stage, time) : 0;

	player->since = time;
	if (to <= from)
		return;
	piece.to = to;
	piece.ns = MIN(to - from, KST_MAX_LENGTH);
	piece.cpu = piece.bucket < KST_FIRST_REASON ? RUNNING_CPU : QUEUED_CPU;
	if (player->is_new) {
		piece.ending = KST_FORKED;
		piece.by = player->actor->first->by;
	}
	player->is_new = false;
	g_array_append_val(stage->replay->result->timeline.stretches, piece);
}

static struct kst_stretch piece_for(struct stage *stage, const struct player *player,
				    enum kst_bucket bucket, enum kst_cause cause)
{
	struct recording *result = stage->replay->result;

	return (struct kst_stretch){
		.bucket = bucket,
		.pid = player->actor->first->pid,
		.what = result ? what_of(&result->timeline,
					 (struct cause){ intern(kst_cause_name(cause)), NULL,
							 cause }) :
				 0,
	};
}

/* What the player has done by itself since the last piece. */
static void emit_own(struct stage *stage, struct player *player)
{
	struct kst_stretch piece = *MIN(player->at, player->actor->end - 1);

	if (player->cpu_ns && stage->now - player->cpu_ns > player->since + 1)
		emit(stage, player, piece_for(stage, player, KST_PREEMPTED, KST_FOR_QUEUE),
		     stage->now - player->cpu_ns);
	piece.ending = KST_ENDED_BY_NOBODY;
	player->cpu_ns = 0;
	emit(stage, player, piece, stage->now);
}

static void give(struct stage *stage, guint index)
{
	const struct link *link = &g_array_index(stage->script->links, struct link, index);
	struct player *waiter = &stage->players[link->to];
	struct kst_stretch wait;

	stage->given[index] = true;
	if (waiter->awaited != link)
		return;
	waiter->awaited = NULL;
	g_ptr_array_add(stage->ready, waiter);
	if (!link->wait && !link->cause) {
		waiter->since = stage->now;
		return;
	}
	wait = link->wait ? *link->wait : piece_for(stage, waiter, KST_SLEEP, link->cause);
	wait.ending = link->wait ? wait.ending : KST_ENDED_BY_THREAD;
	wait.by = stage->players[link->from].actor->first->pid;
	emit(stage, waiter, wait, stage->now);
}

/* Takes the cues that the player has come to. False if it has to wait at one. */
static bool take_cues(struct stage *stage, struct player *player)
{
	const struct script *script = stage->script;
	const struct cue *end = (struct cue *)script->cues->data + script->cues->len;
	struct recording *result = stage->replay->result;

	for (; player->cue < end && &stage->players[player->cue->actor] == player &&
	       (player->cue->time <= player->cursor || player->at == player->actor->end);
	     player->cue++) {
		guint index = player->cue->index;
		const struct link *link;

		switch (player->cue->kind) {
		case CUE_AWAITS:
			link = &g_array_index(script->links, struct link, index);
			if (stage->given[index] || (link->wait && share_of(stage, link->wait)))
				break;
			emit_own(stage, player);
			player->awaited = link;
			return false;
		case CUE_GIVES:
			give(stage, index);
			break;
		case CUE_NAME:
			if (result)
				g_array_index(result->namings, struct naming, index).until_ns =
					new_time(stage, stage->now);
			break;
		default:
			emit_own(stage, player);
			stage->end = stage->now;
		}
	}
	return true;
}

static double due_at(const GPtrArray *heap, guint i)
{
	return i < heap->len ? ((struct player *)heap->pdata[i])->due : INFINITY;
}

static void push(GPtrArray *heap, struct player *player)
{
	guint i = heap->len;

	for (g_ptr_array_add(heap, player); i && due_at(heap, (i - 1) / 2) > player->due;
	     i = (i - 1) / 2)
		heap->pdata[i] = heap->pdata[(i - 1) / 2];
	heap->pdata[i] = player;
}

static struct player *pop(GPtrArray *heap)
{
	struct player *first = heap->pdata[0], *last = g_ptr_array_steal_index(heap, heap->len - 1);

	for (guint i = 0, child; i < heap->len; i = child) {
		child = 2 * i + 1 + (due_at(heap, 2 * i + 2) < due_at(heap, 2 * i + 1));
		if (due_at(heap, child) >= last->due)
			child = heap->len;
		heap->pdata[i] = child < heap->len ? heap->pdata[child] : last;
	}
	return first;
}

/* Plays on until the player needs time, has to wait for another, or is done. */
static void play(struct stage *stage, struct player *player)
{
	const struct cue *end = (struct cue *)stage->script->cues->data + stage->script->cues->len;

	while (take_cues(stage, player) && player->at < player->actor->end) {
		const struct kst_stretch *at = player->at;
		bool is_gap = player->cursor < kst_from(at);
		bool runs = !is_gap && at->bucket < KST_FIRST_REASON && stage->replay->cpus;
		u64 next = is_gap ? kst_from(at) : kst_to(at);
		double ns;

		if (player->cursor >= kst_to(at)) {
			emit_own(stage, player);
			player->at++;
			player->pace = -1;
			continue;
		}
		if (player->pace < 0)
			player->pace = pace_of(stage, at);
		if (player->cue < end && &stage->players[player->cue->actor] == player)
			next = MIN(next, player->cue->time);
		ns = (double)(next - player->cursor) * (is_gap ? 1 : player->pace);
		player->cursor = next;
		if (!ns)
			continue;
		player->due = (runs ? stage->cpu_clock : stage->now) + ns;
		player->cpu_ns += runs ? ns : 0;
		push(runs ? stage->running : stage->sleeping, player);
		return;
	}
}

/* Lets time pass until a player can go on. False if none ever can. */
static bool pass_time(struct stage *stage)
{
	double rate = fmin(1, fraction(stage->replay->cpus, stage->running->len) ?: 1);
	double run_ns = (due_at(stage->running, 0) - stage->cpu_clock) / rate;
	double sleep_ns = due_at(stage->sleeping, 0) - stage->now,
	       ns = MAX(MIN(run_ns, sleep_ns), 0);

	if (isinf(ns))
		return false;
	stage->now += ns;
	stage->cpu_clock += ns * rate;
	stage->replay->cpu_ns += ns * rate * stage->running->len;
	g_ptr_array_add(stage->ready, pop(run_ns < sleep_ns ? stage->running : stage->sleeping));
	return true;
}

/* A thread whose parent is not played starts when it did. */
static void take_places(struct stage *stage)
{
	const struct script *script = stage->script;

	for_each_row(const struct actor, actor, script->actors) {
		struct player *player = &stage->players[actor_nr];
		u64 start = MAX(kst_from(actor->first), script->run->from);

		*player = (struct player){ actor,
					   actor->first,
					   (struct cue *)script->cues->data + actor->first_cue,
					   .cursor = start,
					   .pace = -1,
					   .is_new = actor->first->ending == KST_FORKED };
		player->due = (double)(start - script->run->from);
	}
	for_each_row(const struct link, link, script->links)
		if (!link->wait && !link->cause)
			stage->players[link->to].due = 0;
	for (struct player *player = stage->players; player < stage->players + script->actors->len;
	     player++) {
		player->since = player->due;
		push(stage->sleeping, player);
	}
}

double replay_run(const struct script *script, struct replay *replay)
{
	struct player *players = g_new0(struct player, script->actors->len + 1);
	guint8 *given = g_malloc0(script->links->len + 1);
	g_autoptr(GPtrArray) sleeping = g_ptr_array_new();
	g_autoptr(GPtrArray) running = g_ptr_array_new();
	g_autoptr(GPtrArray) ready = g_ptr_array_new();
	struct stage stage = { { enter_wait, take_step },
			       script,
			       replay,
			       graph_of(script->recording),
			       players,
			       given,
			       .sleeping = sleeping,
			       running,
			       ready,
			       .end = -1 };

	sum_runs(&stage);
	take_places(&stage);
	while (stage.end < 0 && (ready->len || pass_time(&stage)))
		play(&stage, g_ptr_array_steal_index(ready, ready->len - 1));
	/* The path may lead into what the others are in the middle of. */
	for (guint i = 0; i < script->actors->len; i++)
		if (players[i].at < players[i].actor->end && !players[i].awaited &&
		    players[i].since < stage.now)
			emit_own(&stage, &players[i]);
	g_free(stage.gone);
	g_free(given);
	g_free(players);
	return stage.end;
}
