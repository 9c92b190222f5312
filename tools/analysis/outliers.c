// SPDX-License-Identifier: GPL-2.0
/* Gives each of the module's outliers and alarms its path, and says which are worth acting on. */
#include "analysis/path.h"

#define MAX_OUTLIERS 32u
#define MIN_NS (10 * NSEC_PER_MSEC)
/* A scheduler lets a thread wait for a few slices, however rarely. */
#define SLICES_NS (5 * NSEC_PER_MSEC)
#define MIN_QUEUE_NS (25 * NSEC_PER_MSEC)

static bool is_worth_it(const struct recording *recording, const struct finding *finding,
			const struct path *command)
{
	const struct outlier *outlier = finding->outlier;
	const struct node *root = finding->root;
	enum kst_cause cause = outlier->cause.id;

	if (outlier->total_ns < (root->cause.id == KST_FOR_QUEUE ? MIN_QUEUE_NS : MIN_NS) ||
	    finding->weight == IGNORED)
		return false;
	if (class_of(root->top) == KST_STALLED)
		return true;
	if (!root->longest)
		return cause == KST_FOR_SOCKET_READ || cause == KST_FOR_PIPE_READ;
	if (!root->top->victim || !is_awaited(recording, finding))
		return false;
	if (root->stall || cause == KST_FOR_SOCKET_READ || cause == KST_FOR_POLL)
		return true;
	/* One stage of a pipeline may simply have more to do, and a worker may be out of jobs. */
	if (finding->weight == WORK)
		return cause == KST_FOR_PIPE_READ &&
		       outlier->total_ns <
			       (command ? command->to - command->from : G_MAXUINT64) / 4;
	return cause == KST_FOR_PIPE_READ || command;
}

static struct finding explain(const struct recording *recording, const struct outlier *outlier)
{
	struct path *path = path_find(recording, outlier->thread.pid, outlier->start_ns,
				      outlier->start_ns + outlier->total_ns, NULL);
	struct finding found = { .ns = outlier->total_ns, HARM, .path = path };

	if (path->steps->len && path->missing_ns < outlier->total_ns / 2 &&
	    outlier->bucket != KST_CPU)
		found = *(struct finding *)path_findings(recording, path, NULL, false)->pdata[0];
	else
		found.root = node_new(
			(struct node){ .thread = is_span(outlier) ? path->thread : outlier->thread,
				       .stack = outlier->stack,
				       .cause = outlier->cause,
				       .bucket = outlier->bucket });
	found.outlier = outlier;
	found.waited_ns = outlier->total_ns;
	return found;
}

struct finding explain_alarm(const struct recording *recording, const struct outlier *alarm)
{
	struct finding found = explain(recording, alarm);

	/* The cycle may have closed only lately. */
	for_each_entry(const struct node, step, found.path->steps)
		if (step->closes_cycle && !found.root->closes_cycle) {
			found.root = step;
			found.ns = step->self_ns;
		}
	found.weight = is_ours(found.root->thread.comm) || is_ours(found.root->rival) ? IGNORED :
											HARM;
	found.waited_ns = is_span(alarm) ? 0 : alarm->total_ns;
	return found;
}

/* The mean length of @thread's forks, by its samples. It needs all of their children's births. */
static const struct outlier *long_fork(const struct recording *recording,
				       const struct thread *thread, double share)
{
	struct outlier *fork = arena_new(struct outlier, 1);
	u64 ns = saturated(share * (double)thread_cpu_ns(thread)), count = 0, end = 0, runs = 0;

	for_each_row(const struct kst_stretch, stretch, recording->timeline.stretches) {
		runs += stretch->pid == thread->pid && waits_for_cpu(stretch->bucket);
		if (stretch->ending == KST_FORKED && stretch->by == thread->pid) {
			count++;
			end = MAX(end, kst_from(stretch));
		}
	}
	if (!count || !runs || ns / count < MAX(MIN_NS, 10 * (thread_cpu_ns(thread) - ns) / runs))
		return NULL;
	*fork = (struct outlier){ MIN(ns / count, end), (thread_cpu_ns(thread) - ns) / runs,
				  .thread = { thread->pid, thread->comm },
				  .cause = plain_cause(KST_CPU) };
	fork->start_ns = end - fork->total_ns;
	fork->cause.object = "fork";
	return fork;
}

/* A fork is no wait, but it holds up an event loop just the same. */
static void add_forks(const struct recording *recording, GArray *outliers, bool is_command)
{
	const char *clock = samples_clock(recording);
	/* Two for each thread: of its other samples, and of those in a fork. */
	double *weights = arena_new(double, 2ul * recording->threads->len);

	for_each_row(const struct sample, sample, recording->samples)
		if (sample->thread && sample->event == clock)
			weights[2 * (sample->thread - (struct thread *)recording->threads->data) +
				!!strstr(sample->stack->frames, "copy_process")] += sample->weight;
	for_each_row(const struct thread, thread, recording->threads) {
		double *own = &weights[2ul * thread_nr], share = fraction(own[1], own[0] + own[1]);
		const struct outlier *fork = NULL;
		struct finding finding;

		if (share * (double)thread_cpu_ns(thread) >= MIN_NS && !is_ours(thread->comm) &&
		    outliers->len < 2 * MAX_OUTLIERS)
			fork = long_fork(recording, thread, share);
		if (!fork)
			continue;
		finding = explain(recording, fork);
		finding.weight = is_command ? CALM : HARM;
		g_array_append_val(outliers, finding);
	}
}

GArray *find_outliers(const struct recording *recording, const struct path *command)
{
	GArray *outliers = arena_array(sizeof(struct finding));

	for_each_row(const struct outlier, outlier, recording->outliers) {
		struct finding finding;

		if (outlier_nr >= MAX_OUTLIERS || is_ours(outlier->thread.comm) ||
		    (waits_for_cpu(outlier->bucket) && outlier->total_ns < SLICES_NS))
			continue;
		finding = explain(recording, outlier);
		if (is_ours(finding.root->thread.comm) || is_ours(finding.root->rival))
			continue;
		finding.weight = is_worth_it(recording, &finding, command) ? HARM : CALM;
		g_array_append_val(outliers, finding);
	}
	if (recording->has_timeline && !status_get_u64(recording->status, "overwritten_records"))
		add_forks(recording, outliers, command);
	rank_rows(outliers, offsetof(struct finding, waited_ns));
	return outliers;
}
