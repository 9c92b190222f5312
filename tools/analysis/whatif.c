// SPDX-License-Identifier: GPL-2.0
/*
 * Decides whether a replay can tell, and plays it in two ways. Keeping each wait for a CPU misses new
 * contention. Sharing the CPUs equally misses priorities and the scheduler's delays. The longer counts.
 */
#include "analysis/whatif.h"

/* A replay of nothing is scaled to the recorded length if it is this near, and is good within the second. */
#define TOLERANCE 0.1
#define CLOSE 0.03
#define MAX_CANDIDATES 8u
/* A thread that ends this soon after a timer was stopped by it. */
#define STOPPING_NS (20 * NSEC_PER_MSEC)

struct model {
	const char *refusal;
	struct script script;
	struct replay keeping, sharing;
};

static u64 length_of(const struct path *run)
{
	return run->to - run->from;
}

/* Threads that were kept to some CPUs show it by where they ran. */
static guint count_used_cpus(const struct script *script)
{
	u64 least_ns = length_of(script->run) / 50;
	const struct kst_graph *graph = graph_of(script->recording);
	guint count = 0;
	u64 ns = 0;

	for (size_t i = 0; i < graph->nr_runs; i++) {
		ns += role_of(script, graph->runs[i]) ? kst_length(graph->runs[i]) : 0;
		if (i + 1 < graph->nr_runs && graph->runs[i + 1]->cpu == graph->runs[i]->cpu)
			continue;
		count += ns > least_ns;
		ns = 0;
	}
	return MAX(count, 1);
}

/* Returns by how much the replay of nothing misses the recorded length. */
static double calibrate(const struct script *script, struct replay *replay, guint cpus)
{
	double ns;

	*replay = (struct replay){ removal_new(script->recording, NULL, 0), cpus };
	ns = replay_run(script, replay);
	replay->scale = ns > 0 ? (double)length_of(script->run) / ns : INFINITY;
	return fabs(replay->scale - 1);
}

static struct model *model_of(const struct recording *recording)
{
	struct memo *memo = recording->memo;
	guint cpus = MIN(status_get_u64(recording->status, "cpus"), G_MAXUINT16), used;
	struct model *model = memo->model;
	const struct path *run;
	struct replay fewer;
	double error;

	if (model)
		return model;
	model = arena_new(struct model, 1);
	memo->model = model;
	run = recording->has_timeline ? path_of_command(recording, recording->command_pid) : NULL;
	if (!recording->has_timeline)
		model->refusal = "it has no timeline to replay; record with timeline in --collect";
	else if (status_get_u64(recording->status, "overwritten_records") ||
		 (run && run->missing_ns > length_of(run) / 100))
		model->refusal =
			"its timeline is incomplete; raise the module's timeline_kb, and record again";
	else if (!run || !length_of(run))
		model->refusal =
			"its length was set by a clock or by you, not by a command's end; record one that ends, with '-- COMMAND'";
	if (model->refusal)
		return model;

	model->script = script_new(recording, run);
	used = count_used_cpus(&model->script);
	error = calibrate(&model->script, &model->sharing, MAX(cpus, used));
	if (error > CLOSE && used < cpus && calibrate(&model->script, &fewer, used) < error)
		model->sharing = fewer;
	if (model->sharing.scale > 1 + TOLERANCE)
		model->sharing.scale = 1;
	if (calibrate(&model->script, &model->keeping, 0) > TOLERANCE)
		model->refusal =
			"its threads can't be replayed to the recorded length; record the whole command again";
	return model;
}

static bool is_idle_wait(const struct kst_stretch *stretch)
{
	return stretch->bucket > KST_PREEMPTED && kst_stretch_class(stretch) != KST_STALLED;
}

/* A timer that runs for most of the run, and ends it while others are at work, is its clock. */
static const struct kst_stretch *find_clock(const struct script *script, struct removal *removal)
{
	u64 length = length_of(script->run);
	const struct kst_stretch *timer = NULL;

	for_each_row(const struct kst_stretch, wait, script->recording->timeline.stretches)
		if (role_of(script, wait) == OWN && is_idle_wait(wait) &&
		    kst_is_by_interrupt(wait->ending) && kst_length(wait) > length / 2 &&
		    kst_to(wait) + length / 10 > script->run->to &&
		    !removal_share(removal, wait, false))
			timer = wait;
	for_each_row(const struct kst_stretch, run,
		     timer ? script->recording->timeline.stretches : NULL)
		if (role_of(script, run) && run->pid != timer->pid &&
		    run->bucket < KST_FIRST_REASON && kst_from(run) < kst_to(timer) &&
		    kst_to(run) + length / 20 > kst_to(timer) &&
		    naming_at(script->recording, run->pid, kst_to(run))->until_ns - kst_to(timer) <
			    STOPPING_NS)
			return timer;
	return NULL;
}

/* NULL unless something that a replay can't change has set the run's length. */
static const char *find_master(const struct script *script, struct removal *removal)
{
	const struct kst_stretch *clock = find_clock(script, removal);
	const struct node *most = NULL;
	u64 outside_ns = 0;

	if (clock)
		return text_of(
			"its length was set by a clock, the timer of %s; record a fixed amount of work",
			naming_at(script->recording, clock->pid, kst_to(clock))->thread.comm);
	for_each_entry(const struct node, step, script->run->steps) {
		if (!is_idle_wait(step->longest) || is_held_by_tcp(step) ||
		    (step->cause.id == KST_FOR_TIMER && step->naming->selected) ||
		    role_of(script, step->longest) == ELASTIC ||
		    removal_share(removal, step->longest, false))
			continue;
		outside_ns += step->self_ns;
		most = most ?: step;
	}
	if (!most || outside_ns <= length_of(script->run) / 2)
		return NULL;
	return text_of(
		"its length was set by input from outside or a timeout, for which %s waited; record it with its input at hand",
		most->victim ? most->victim->thread.comm : most->thread.comm);
}

static int by_thread_and_time(const void *a, const void *b)
{
	const struct kst_stretch *left = a, *right = b;

	return larger_first(right->pid, left->pid) ?: larger_first(kst_to(right), kst_to(left));
}

/* Empties @result for a replay. A name that it does not come to stays the thread's last. */
static void forget_replay(const struct recording *recording, struct recording *result)
{
	g_array_set_size(result->timeline.stretches, 0);
	for_each_row(const struct naming, naming, recording->namings)
		g_array_index(result->namings, struct naming, naming_nr).until_ns =
			naming->until_ns > recording->memo->model->script.run->from ? G_MAXUINT64 :
										      0;
}

/* One that shares all but its timeline and its names. */
static struct recording *new_recording(const struct recording *recording)
{
	struct recording *copy = memcpy(arena_new(struct recording, 1), recording, sizeof(*copy));

	copy->timeline.stretches = arena_array(sizeof(struct kst_stretch));
	copy->namings = arena_keep(g_array_copy(recording->namings), (GDestroyNotify)g_array_unref);
	copy->memo = arena_new(struct memo, 1);
	forget_replay(recording, copy);
	return copy;
}

/* No scaling makes the CPUs do more than they can. */
static u64 play(const struct script *script, struct replay *replay)
{
	double ns;

	replay->cpu_ns = 0;
	ns = replay_run(script, replay);
	replay->scale = MAX(replay->scale, fraction(replay->cpu_ns, ns * replay->cpus));
	return saturated(round(ns * replay->scale));
}

struct prediction predict(const struct recording *recording, const char *what, double part,
			  bool with_path)
{
	struct removal *removal = removal_new(recording, what, part);
	struct model model = *model_of(recording);
	struct prediction prediction = { model.refusal ?: find_master(&model.script, removal),
					 what };
	struct replay replay = model.keeping;
	u64 shared_ns;

	if (prediction.refusal)
		return prediction;
	replay.removal = removal;
	replay.result = with_path ? new_recording(recording) : NULL;
	model.sharing.removal = removal;
	prediction.before_ns = length_of(model.script.run);
	prediction.after_ns = what ? play(&model.script, &replay) : prediction.before_ns;
	prediction.matched_ns = saturated(replay.matched_ns);
	prediction.cpus = model.sharing.cpus;
	shared_ns = prediction.matched_ns && !removal_has_queues(removal) ?
			    play(&model.script, &model.sharing) :
			    0;
	if (shared_ns > prediction.after_ns) {
		prediction.after_ns = shared_ns;
		model.sharing.result = replay.result;
	}
	/* Nothing is made slower, so that is only the error of sharing. */
	prediction.after_ns = MIN(prediction.after_ns, prediction.before_ns);
	if (with_path && prediction.after_ns == prediction.before_ns) {
		prediction.path = model.script.run;
	} else if (with_path) {
		if (model.sharing.result) {
			forget_replay(recording, replay.result);
			play(&model.script, &model.sharing);
		}
		g_array_sort(replay.result->timeline.stretches, by_thread_and_time);
		g_array_sort(replay.result->namings, earlier_naming_first);
		prediction.path = path_find(replay.result, model.script.run->thread.pid, 0,
					    prediction.after_ns, NULL);
	}
	return prediction;
}

static int shorter_first(const void *a, const void *b)
{
	return larger_first(((const struct prediction *)b)->after_ns,
			    ((const struct prediction *)a)->after_ns);
}

static void add_candidate(struct groups *candidates, const char *what)
{
	if (what && (!candidates->all || candidates->all->len < MAX_CANDIDATES))
		groups_add(candidates, sizeof(struct sum), what, 0);
}

/* Threads that take turns on a CPU are held up by what the busiest of them does. */
static GPtrArray *find_candidates(const struct recording *recording, const struct path *run)
{
	GPtrArray *findings = path_findings(recording, run, NULL, true);
	struct groups candidates = {};

	for_each_row(const struct sum, name, rank_names(recording, true, 2)) {
		struct finding *busy = arena_new(struct finding, 1);

		*busy = (struct finding){ .ns = name->sum,
					  WORK,
					  node_new(
						  (struct node){ .thread.comm = name->name,
								 .cause = plain_cause(KST_CPU) }) };
		findings = findings->len ? findings : arena_list();
		g_ptr_array_insert(findings, (int)MIN(findings->len, 3 + name_nr), busy);
	}
	for_each_entry(const struct finding, finding, findings) {
		if (finding->weight == IGNORED || finding->ns < length_of(run) / 200)
			continue;
		add_candidate(&candidates, removal_of(recording, finding, false));
		if (finding->root->cause.id == KST_FOR_WORK)
			add_candidate(&candidates, removal_of(recording, finding, true));
	}
	return candidates.all;
}

GArray *rank_changes(const struct recording *recording, double part, guint count)
{
	GArray *changes = arena_array(sizeof(struct prediction));
	struct prediction none = predict(recording, NULL, 0, false);

	for_each_entry(const struct sum, candidate,
		       none.refusal ? NULL :
				      find_candidates(recording, model_of(recording)->script.run)) {
		struct prediction change = predict(recording, candidate->name, part, false);

		g_array_append_vals(changes, &change,
				    !change.refusal && change.after_ns < change.before_ns);
	}
	g_array_sort(changes, shorter_first);
	g_array_set_size(changes, MIN(changes->len, count));
	return g_array_append_vals(changes, &none, !changes->len);
}

/* The timeline lacks short interrupts, and so can't tell what removing those would do. */
struct prediction predict_fix(const struct verdict *verdict)
{
	const struct finding *finding = &verdict->finding;
	struct prediction none = { "none" }, fix;

	if (verdict->healthy || !verdict->command || finding->root->closes_cycle)
		return none;
	fix = predict(verdict->recording, removal_of(verdict->recording, finding, false), 1, false);
	return fix.matched_ns < finding->ns / 2 ? none : fix;
}
