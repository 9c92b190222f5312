// SPDX-License-Identifier: GPL-2.0
/* Chooses the one finding that the first sentence is about. */
#include "analysis/path.h"

/* Harm matters to a command from this share of its path. A server is busy from this of the window. */
#define OF_COMMAND 0.15
#define BUSY 0.5

static bool is_deadlock(const struct finding *finding)
{
	return finding->root && finding->root->closes_cycle;
}

/* The largest harm if that matters, or else the largest of the rest. */
static struct finding judge_command(const struct recording *recording, const struct path *command)
{
	struct finding rest = {};

	for_each_entry(const struct finding, finding,
		       path_findings(recording, command, NULL, true)) {
		bool matters = (double)finding->ns >=
			       OF_COMMAND * (double)(command->to - command->from);

		if (finding->weight == HARM && matters)
			return *finding;
		if (!rest.root && (finding->weight == WORK || (finding->weight == CALM && matters)))
			rest = *finding;
	}
	return rest;
}

/* Whether a stall of any thread says more about a command than @found, from its path, does. */
static bool outweighs(const struct finding *stall, const struct finding *found,
		      const struct path *command)
{
	const struct node *root = found->root, *top = stall->root->top;
	u64 span_ns = command->to - command->from;

	if (command->missing_ns > span_ns / 20)
		return found->weight != HARM || stall->ns >= found->ns;
	/* A busy command has lost to these the CPU that its threads queued for. */
	if (found->weight == WORK)
		return top->bucket < KST_FIRST_REASON;
	if (found->weight != HARM)
		return true;
	/* A sleep at the top may only be there to end the run. */
	return root->cause.id == KST_FOR_TIMER && root->victim == root &&
	       stall->ns >= span_ns / 4 && stall->root->cause.id != KST_FOR_QUEUE;
}

guint chain_length(const struct finding *finding)
{
	const struct node *root = finding->root;

	return root->victim ? root->depth - root->victim->depth : 0;
}

/* Workers that take turns at a stall are one root, whichever of them stands for it. */
static bool is_one_root(const struct node *a, const struct node *b)
{
	if (a->thread.pid == b->thread.pid)
		return a->cause.id == b->cause.id;
	return class_of(a) == KST_STALLED && same_cause(a->cause, b->cause) &&
	       a->thread.comm == b->thread.comm;
}

/* Where one root cause has stalled a chain of threads, the last of them is the victim. */
static bool tells_more(const struct finding *stall, const struct finding *found)
{
	if (is_deadlock(stall) != is_deadlock(found))
		return is_deadlock(stall);
	return found->root && found->weight == HARM && !is_deadlock(found) &&
	       is_one_root(stall->root, found->root) && stall->ns >= found->ns / 4 &&
	       chain_length(stall) > chain_length(found);
}

/* The threads of the name that ran the most. It has no root unless they were busy. */
static struct finding find_busiest(const struct recording *recording)
{
	struct finding found = {};

	for_each_row(const struct sum, name, rank_names(recording, true, 1)) {
		const struct thread *most = busiest_thread(recording, name->name);

		if (name->sum && (double)name->sum >= BUSY * (double)window_ns(recording))
			found = (struct finding){ .ns = name->sum,
						  WORK,
						  node_new((struct node){
							  .thread = { most->pid, most->comm },
							  .cause = plain_cause(KST_CPU) }) };
		found.path = path_of_thread(recording, most);
	}
	return found;
}

static struct verdict judge_window(const struct recording *recording)
{
	const struct path *command = path_of_command(recording, recording->target_pid);
	struct verdict verdict = { recording, .command = command };
	bool has_gaps = !command || command->missing_ns > (command->to - command->from) / 20;
	const GArray *stalls = find_stalls(recording, has_gaps);
	struct finding found = command ? judge_command(recording, command) : (struct finding){};

	for_each_row(const struct finding, stall, stalls) {
		if (!command || !found.root || outweighs(stall, &found, command)) {
			found = *stall;
			break;
		}
	}
	for_each_row(const struct finding, stall, stalls)
		if (tells_more(stall, &found))
			found = *stall;

	verdict.outliers = find_outliers(recording, command);
	for_each_row(const struct finding, outlier, verdict.outliers)
		if (outlier->weight == HARM && !found.outlier && !is_deadlock(&found) &&
		    (found.weight != HARM ||
		     (outlier->ns >= found.ns / 10 * 9 && !tells_more(&found, outlier))))
			found = *outlier;
	if (found.weight != HARM && (has_gaps || !found.root))
		found = find_busiest(recording);

	verdict.finding = found;
	verdict.healthy = found.weight != HARM;
	verdict.path = command ?: found.path;
	verdict.whole_ns = command ? command->to - command->from : window_ns(recording);
	return verdict;
}

struct verdict find_verdict(const struct recording *recording)
{
	const struct outlier *alarm = main_alarm(recording);
	struct verdict verdict = { recording };

	if (!alarm)
		return judge_window(recording);
	verdict.finding = explain_alarm(recording, alarm);
	verdict.path = verdict.finding.path;
	verdict.whole_ns = alarm->total_ns;
	verdict.outliers = find_outliers(recording, NULL);
	return verdict;
}
