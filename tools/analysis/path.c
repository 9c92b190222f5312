// SPDX-License-Identifier: GPL-2.0
#include "analysis/path.h"

struct builder {
	struct kst_path_visitor visitor;
	const struct recording *recording;
	struct path *path;
	GHashTable *nodes;
	GArray *moments;
};

void *kst_alloc(size_t count, size_t size)
{
	return g_malloc0_n(count + 1, size);
}

void kst_free(void *memory)
{
	g_free(memory);
}

static guint hash_node(const void *data)
{
	const struct node *node = data;
	const void *words[] = { node->via, node->rival, node->stack, node->cause.object };
	u64 hash = node->thread.pid << 16 | node->cause.id << 8 | node->bucket;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		hash = kst_hash_add(hash, (size_t)words[i]);
	return kst_hash_slot(hash, G_MAXUINT);
}

static gboolean nodes_equal(const void *left, const void *right)
{
	const struct node *a = left, *b = right;

	return a->via == b->via && a->thread.pid == b->thread.pid &&
	       a->thread.comm == b->thread.comm && a->rival == b->rival && a->stack == b->stack &&
	       a->cause.name == b->cause.name && same_cause(a->cause, b->cause) &&
	       a->bucket == b->bucket;
}

struct node *node_new(struct node from)
{
	struct node *node = memcpy(arena_new(struct node, 1), &from, sizeof(from));
	const struct node *via = node->via ?: &(struct node){ .top = node };
	bool stalls = class_of(node) == KST_STALLED;
	bool joins = node->cause.id == KST_FOR_CHILD ||
		     (!stalls && node->longest && node->longest->ending == KST_ENDED_BY_EXIT);

	node->top = via->top;
	node->victim = via->victim ?: joins ? NULL : node;
	node->stall = via->stall ?: stalls ? node : NULL;
	node->asks = via->asks || (!joins && (node->cause.id == KST_FOR_SOCKET_READ ||
					      node->cause.id == KST_FOR_POLL));
	node->depth = node->via ? via->depth + 1 : 0;
	return node;
}

static const struct naming *naming_of(const struct recording *recording,
				      const struct kst_stretch *stretch)
{
	static const struct naming ours = { .thread.comm = "kstall" };

	return stretch->ending == KST_OURS ? &ours :
					     naming_at(recording, stretch->pid, kst_to(stretch));
}

static struct node *find_node(struct builder *builder, struct node *via,
			      const struct kst_stretch *stretch, const struct kst_stretch *rival)
{
	const struct recording *recording = builder->recording;
	struct node key = { .via = via, .bucket = stretch->bucket, .longest = stretch }, *node;

	key.naming = naming_of(recording, stretch);
	key.rival_naming = rival ? naming_of(recording, rival) : NULL;
	key.thread = (struct party){ stretch->pid, key.naming->thread.comm };
	key.rival = rival ? key.rival_naming->thread.comm : NULL;
	key.stack = stretch->stack ? find_by_key(recording->stacks, stretch->stack) : NULL;
	key.cause = cause_of(recording, stretch);
	node = g_hash_table_lookup(builder->nodes, &key);
	if (!node) {
		node = node_new(key);
		g_hash_table_add(builder->nodes, node);
		g_ptr_array_add(builder->path->nodes, node);
	}
	if (kst_length(stretch) > kst_length(node->longest)) {
		node->longest = stretch;
		node->rival_naming = key.rival_naming;
	}
	node->count += node->counted != stretch;
	node->counted = stretch;
	return node;
}

static void *add_wait(struct kst_path_visitor *visitor, void *via, const struct kst_stretch *wait)
{
	return find_node((struct builder *)visitor, via, wait, NULL);
}

static void add_step(struct kst_path_visitor *visitor, const struct kst_path_step *step)
{
	struct builder *builder = (struct builder *)visitor;
	struct node *via = step->via, *node = NULL;
	u64 ns = step->to - step->from;

	if (step->stretch) {
		node = find_node(builder, via, step->stretch, step->rival);
		node->self_ns += ns;
		node->closes_cycle |= step->closes_cycle && node->stall;
	} else {
		builder->path->missing_ns += ns;
	}
	if (node || via)
		(node ?: via)->total_ns += ns;
	if (builder->moments)
		add_row(builder->moments, struct moment, step->from, step->to, node);
}

static int larger_step_first(const void *a, const void *b)
{
	return larger_first((*(struct node *const *)a)->self_ns,
			    (*(struct node *const *)b)->self_ns);
}

struct kst_graph *graph_of(const struct recording *recording)
{
	struct memo *memo = recording->memo;
	const GArray *stretches = recording->timeline.stretches;

	if (!memo->graph) {
		memo->graph = arena_new(struct kst_graph, 1);
		kst_graph_init(memo->graph, (void *)stretches->data, stretches->len);
		arena_keep(memo->graph->lives, g_free);
		arena_keep(memo->graph->runs, g_free);
		arena_keep(memo->graph->frames, g_free);
	}
	return memo->graph;
}

struct path *path_find(const struct recording *recording, u64 pid, u64 from, u64 to,
		       GArray *moments)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(hash_node, nodes_equal);
	struct path *path = arena_new(struct path, 1);
	struct builder builder = { { add_wait, add_step }, recording, path, nodes, moments };

	*path = (struct path){ { pid, naming_at(recording, pid, to)->thread.comm },
			       MIN(from, to),
			       to,
			       0,
			       arena_list(),
			       arena_list() };
	kst_path_walk(graph_of(recording), pid, path->from, to, &builder.visitor);
	for (guint i = path->nodes->len; i--;) {
		struct node *node = path->nodes->pdata[i];

		if (node->via)
			node->via->total_ns += node->total_ns;
		if (node->self_ns)
			g_ptr_array_add(path->steps, node);
	}
	g_ptr_array_sort(path->steps, larger_step_first);
	return path;
}

struct path *path_of_thread(const struct recording *recording, const struct thread *thread)
{
	struct memo *memo = recording->memo;
	const struct naming *last = NULL;

	memo->paths = memo->paths ?: arena_map(NULL, NULL);
	if (g_hash_table_contains(memo->paths, thread))
		return g_hash_table_lookup(memo->paths, thread);
	for_each_row(const struct naming, naming, recording->namings)
		if (naming->thread.pid == thread->pid && naming->thread.comm == thread->comm &&
		    !(last && last->exited && thread->exited))
			last = naming;
	g_hash_table_insert(memo->paths, (void *)thread,
			    last ? path_find(recording, thread->pid,
					     last->until_ns - MIN(thread->total_ns, last->until_ns),
					     last->until_ns, NULL) :
				   NULL);
	return g_hash_table_lookup(memo->paths, thread);
}

/* On another CPU, its parent can hear of its exit and close the window before its last switch. */
static bool has_ended(const struct recording *recording, const struct naming *naming)
{
	u64 pid = naming->thread.pid;

	if (naming->exited || naming != naming_at(recording, pid, G_MAXUINT64))
		return naming->exited;
	for_each_row(const struct kst_stretch, wait, recording->timeline.stretches)
		if (wait->ending == KST_ENDED_BY_EXIT && wait->by == pid)
			return true;
	return false;
}

/* Until its exec, a command is a child of the tool that waits for the window to open. */
struct path *path_of_command(const struct recording *recording, u64 pid)
{
	u64 from = 0, exec = 0;

	for_each_row(const struct naming, naming, pid ? recording->namings : NULL) {
		if (naming->thread.pid != pid)
			continue;
		if (!has_ended(recording, naming)) {
			exec = !exec && is_ours(naming->thread.comm) ? naming->until_ns : exec;
			continue;
		}
		for_each_row(const struct kst_stretch, stretch, recording->timeline.stretches)
			if (stretch->pid == pid && kst_to(stretch) <= exec)
				from = kst_to(stretch);
		return path_find(recording, pid, from, naming->until_ns, NULL);
	}
	return NULL;
}
