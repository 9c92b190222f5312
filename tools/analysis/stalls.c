// SPDX-License-Identifier: GPL-2.0
/* The sums say which stalls matter, since they cover the whole window. The path says why. */
#include "analysis/path.h"
#include "analysis/why.h"

/* A stall matters from these shares of the window and of its threads' busy time, or if it was long. */
#define OF_WINDOW 0.03
#define QUEUE_OF_WINDOW 0.1
#define OF_BUSY 0.2
#define MOSTLY 0.4
#define MOSTLY_OF_WINDOW 0.01
#define MIN_NS (5 * NSEC_PER_MSEC)
#define LONG_NS (50 * NSEC_PER_MSEC)

#define MAX_NAMES 256u
#define MAX_STALLS 8u
#define MAX_WORKERS 3u

/* One cause in the threads of one name. */
struct suspect {
	const char *key;
	u64 ns, max_ns, nr_threads;
	GHashTable *threads;
	struct portion largest;
	const struct preemption *rival;
};

GArray *rank_names(const struct recording *recording, bool by_cpu, guint limit)
{
	g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) names = g_array_new(false, false, sizeof(struct sum));

	for_each_row(const struct thread, thread, recording->threads) {
		void *position = GSIZE_TO_POINTER(names->len);

		if (is_ours(thread->comm))
			continue;
		if (!g_hash_table_lookup_extended(positions, thread->comm, NULL, &position)) {
			g_hash_table_insert(positions, (void *)thread->comm, position);
			add_row(names, struct sum, thread->comm);
		}
		g_array_index(names, struct sum, GPOINTER_TO_SIZE(position)).sum +=
			by_cpu ? thread_cpu_ns(thread) : thread->stalled_ns;
	}
	rank_rows(names, offsetof(struct sum, sum));
	return g_array_append_vals(arena_array(sizeof(struct sum)), names->data,
				   MIN(names->len, limit));
}

const struct thread *busiest_thread(const struct recording *recording, const char *comm)
{
	const struct thread *most = NULL;

	for_each_row(const struct thread, thread, recording->threads)
		if (thread->comm == comm && (!most || thread_cpu_ns(thread) > thread_cpu_ns(most)))
			most = thread;
	g_assert(most);
	return most;
}

static struct suspect *add_suspect(struct groups *suspects, struct portion portion)
{
	struct suspect *suspect =
		groups_add(suspects, sizeof(*suspect),
			   text_of("%s %s %s %d", portion.thread->comm, portion.cause.name,
				   portion.cause.object ?: "",
				   portion.cause.id == KST_FOR_OTHER ? (int)portion.bucket : 0),
			   portion.total_ns);

	suspect->threads = suspect->threads ?: arena_map(NULL, NULL);
	suspect->max_ns = MAX(suspect->max_ns, portion.waits.max_ns);
	if (!g_hash_table_contains(suspect->threads, portion.thread))
		suspect->nr_threads += portion.thread->nr_threads;
	g_hash_table_add(suspect->threads, portion.thread);
	if (!suspect->largest.thread || portion.total_ns > suspect->largest.total_ns)
		suspect->largest = portion;
	return suspect;
}

/* Only the time that a stranger had the CPU counts. Threads that work together take turns. */
static void add_queues(const struct recording *recording, struct groups *suspects)
{
	for_each_row(const struct preemption, row, recording->preemptions) {
		struct portion portion = { (struct thread *)row->thread, plain_cause(KST_RUNQ),
					   KST_RUNQ, .total_ns = row->total_ns };
		struct suspect *suspect;

		if (!row->thread || (!row->by.pid && *row->by.comm == '[') ||
		    is_ours(row->by.comm) ||
		    are_partners(recording, row->thread->comm, row->by.comm))
			continue;
		suspect = add_suspect(suspects, portion);
		if (!suspect->rival || row->total_ns > suspect->rival->total_ns)
			suspect->rival = row;
	}
}

/* The tick, the sampler, the softirqs of its own sends and minor faults are part of its work. */
static u64 harm_in(const struct recording *recording, const struct portion *portion)
{
	if (portion->cause.id == KST_FOR_HARDIRQ || portion->cause.id == KST_FOR_SOFTIRQ)
		return portion->total_ns - MIN(portion->woken_ns, portion->total_ns);
	if (portion->bucket == KST_CPU_FAULT && portion->cause.id == KST_FOR_OTHER)
		return 0;
	if (portion->cause.id == KST_FOR_QUEUE && recording->preemptions->len)
		return 0;
	return portion_ns(portion, KST_STALLED);
}

/* A name's time in work and stalls, but for its waits for a CPU; and the part of that on a CPU. */
struct busy {
	const char *name;
	u64 ns, cpu_ns;
};

static bool matters(const struct recording *recording, const struct groups *busy,
		    const struct suspect *suspect)
{
	const struct busy *own = groups_find(busy, suspect->largest.thread->comm);
	bool queues = suspect->largest.cause.id == KST_FOR_QUEUE;
	double ns = (double)suspect->ns, of_window, of_busy;

	if (!own || suspect->ns < MIN_NS)
		return false;
	if (!queues && suspect->max_ns >= LONG_NS)
		return true;
	of_window = fraction(ns, window_ns(recording));
	/* Threads that queue for a CPU make all their other waits long, but not their time on it. */
	if (suspect->largest.bucket < KST_FIRST_REASON)
		of_busy = fraction(ns, own->cpu_ns);
	else
		of_busy = fraction(ns, (double)own->ns + (queues ? ns : 0));
	if (queues)
		return of_window >= QUEUE_OF_WINDOW && of_busy >= OF_BUSY;
	return of_busy >= OF_BUSY &&
	       of_window >= (of_busy >= MOSTLY ? MOSTLY_OF_WINDOW : OF_WINDOW);
}

/* The one hop that the sums show. */
static struct finding from_sums(const struct recording *recording, const struct suspect *suspect)
{
	const struct portion *portion = &suspect->largest;
	const struct thread *thread = portion->thread;
	struct lead lead = { thread, portion->bucket, NULL, portion->cause };
	struct node *root = node_new((struct node){ .thread = { thread->pid, thread->comm },
						    .cause = portion->cause,
						    .bucket = portion->bucket });
	struct groups locks = sum_locks(recording);
	struct hop hop = {};

	root->rival = suspect->rival ? suspect->rival->by.comm : NULL;
	if (!suspect->rival && hop_find(&hop, recording, &locks, lead) &&
	    (hop.role == ROLE_HOLDER || hop.role == ROLE_OWNER) && hop.culprit.comm &&
	    hop.part_ns >= hop.whole_ns / 2)
		root = node_new((struct node){ root, hop.culprit, .stack = hop.next.stack,
					       .cause = plain_cause(hop.next.bucket),
					       .bucket = hop.next.bucket });
	else
		root->stack = hop.lead.stack;
	return (struct finding){ .ns = portion->total_ns, HARM, root };
}

static struct finding explain(const struct recording *recording, const struct suspect *suspect)
{
	const struct portion *portion = &suspect->largest;
	const struct path *path = path_of_thread(recording, portion->thread);
	struct finding found = {};
	u64 known_ns = 0;

	for_each_entry(const struct finding, finding,
		       path ? path_findings(recording, path, portion, false) : NULL) {
		known_ns += finding->ns;
		if (!found.root && (finding->weight == HARM || !suspect->rival))
			found = *finding;
	}
	/* The sums take a kworker that ran for kstall for a stranger. */
	if (!found.root && suspect->rival && known_ns >= portion->total_ns)
		return found;
	/* Short interrupts are only in the sums, and so is what the rings have lost. */
	if (!found.root || (!found.root->via && known_ns < portion->total_ns / 50 * 49)) {
		const struct node *own = found.root;

		found = from_sums(recording, suspect);
		found.root = own && !found.root->via && !found.root->rival ? own : found.root;
	} else if (known_ns < portion->total_ns / 10 * 9) {
		found.ns = portion->total_ns;
		found.is_sampled = true;
	}
	found.path = path;
	found.waited_ns = found.root->via ? portion->total_ns : 0;
	if (suspect->nr_threads > 1 &&
	    (suspect->ns > portion->total_ns / 10 * 11 || portion->thread->nr_threads > 1)) {
		found.nr_alike = suspect->nr_threads;
		found.alike_ns = suspect->ns;
		found.ns = found.root->via ? found.ns : suspect->ns;
	}
	return found;
}

/* A thread that only waits is harmed too, if whoever it waits for is stalled. */
static void add_waiting(const struct recording *recording, GArray *stalls)
{
	for_each_row(const struct sum, name, rank_names(recording, true, MAX_WORKERS)) {
		const struct path *path =
			path_of_thread(recording, busiest_thread(recording, name->name));

		for_each_entry(const struct finding, finding,
			       path ? path_findings(recording, path, NULL, false) : NULL) {
			const struct node *root = finding->root;

			/* The target's own stalls are in the sums. */
			if (finding->weight == HARM && class_of(root->top) != KST_STALLED &&
			    !(root->stall && root->stall->naming->selected) &&
			    finding->ns >= MAX(MIN_NS, OF_BUSY * (path->to - path->from -
								  path->missing_ns)) &&
			    is_awaited(recording, finding))
				g_array_append_vals(stalls, finding, 1);
		}
	}
}

/* There can be very many names, so only those with the most stalled time are looked into. */
static void add_portions(const struct recording *recording, struct groups *suspects,
			 struct groups *busy)
{
	for_each_row(const struct sum, name, rank_names(recording, false, MAX_NAMES))
		groups_add(busy, sizeof(struct busy), name->name, 0);
	for_each_portion(portion, recording) {
		struct busy *own = groups_find(busy, portion.thread->comm);

		if (!own)
			continue;
		own->cpu_ns += portion.bucket < KST_FIRST_REASON ? portion.total_ns : 0;
		if (!waits_for_cpu(portion.bucket))
			own->ns += portion_ns(&portion, KST_STALLED) +
				   portion_ns(&portion, KST_RUNNING);
		portion.total_ns = harm_in(recording, &portion);
		if (portion.total_ns)
			add_suspect(suspects, portion);
	}
}

GArray *find_stalls(const struct recording *recording, bool follows_waiting)
{
	GArray *stalls = arena_array(sizeof(struct finding));
	struct groups suspects = {}, busy = {};

	add_portions(recording, &suspects, &busy);
	add_queues(recording, &suspects);
	for_each_entry(const struct suspect, suspect, groups_rank(&suspects)) {
		struct finding finding;

		if (stalls->len == MAX_STALLS || !matters(recording, &busy, suspect))
			continue;
		finding = explain(recording, suspect);
		g_array_append_vals(stalls, &finding, finding.weight != IGNORED);
	}
	if (follows_waiting)
		add_waiting(recording, stalls);
	return stalls;
}
