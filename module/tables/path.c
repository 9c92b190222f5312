// SPDX-License-Identifier: GPL-2.0
/* The path of the frozen stall, in few enough lines for a serial console. */
#include "core/path.h"
#include "events/fields.h"
#include "view.h"

#define MAX_STEPS 5
/* Less than this part of the stall gets no line of its own. */
#define MINOR_STEP 100
/* A longer chain loses its middle. */
#define CHAIN_ENDS 3

enum kind {
	STEP,
	MISSING,
	REST,
	/* The comments that follow the steps. */
	CHAIN,
	DEADLOCK,
	GAP,
};

struct line {
	/* These are the key. */
	u64 kind : 8, bucket : 8, stack : 32, boosted : 1;
	u64 what;
	struct kst_party thread, rival;
	u64 ns;
	/* Of its longest piece: the length in us, and below that 0 or a position in the links. */
	u64 longest;
};

#define LINE_SHAPE ((struct kst_shape){ offsetof(struct line, ns) / sizeof(u64), 1, 1 })

/* A wait on the way to a step. */
struct link {
	const struct kst_stretch *wait;
	unsigned long before; /* its position plus one, or 0 */
	bool closes_cycle;
};

struct walk {
	struct kst_path_visitor visitor;
	const struct kst_excerpt *excerpt;
	struct kst_list *lines;
	struct kst_list links;
	int err;
};

/* The name that the thread had at the end of @stretch. */
static struct kst_party party_of(const struct kst_excerpt *excerpt,
				 const struct kst_stretch *stretch)
{
	const union kst_record *names = excerpt->records;
	struct kst_who who = { KST_NAME("[unknown]"), stretch->pid };
	size_t low = excerpt->nr_stretches, high = excerpt->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct kst_naming *naming = &names[middle].naming;

		if (naming->pid < who.pid || (naming->pid == who.pid && naming->to < stretch->to))
			low = middle + 1;
		else
			high = middle;
	}
	if (stretch->ending == KST_OURS)
		who.comm = KST_NAME(KBUILD_MODNAME);
	else if (low < excerpt->count && names[low].naming.pid == who.pid)
		who.comm = names[low].naming.comm;
	return kst_party(&who);
}

static struct line line_of(const struct walk *walk, enum kind kind,
			   const struct kst_stretch *stretch)
{
	struct line line;

	/* The key's spare bits count too. */
	memset(&line, 0, sizeof(line));
	line.kind = kind;
	if (stretch) {
		line.bucket = stretch->bucket;
		line.stack = stretch->stack;
		line.boosted = stretch->ending == KST_BOOSTED;
		line.what = stretch->what;
		line.thread = party_of(walk->excerpt, stretch);
	}
	return line;
}

static void add_line(struct walk *walk, struct line line)
{
	struct kst_list *lines = walk->lines;

	walk->err = walk->err ?: kst_list_make_room(lines);
	if (!walk->err)
		memcpy(kst_list_add(lines), &line, sizeof(line));
}

static unsigned long add_link(struct walk *walk, struct link link)
{
	walk->err = walk->err ?: kst_list_make_room(&walk->links);
	if (walk->err)
		return 0;
	*(struct link *)kst_list_add(&walk->links) = link;
	return walk->links.count;
}

static void *enter(struct kst_path_visitor *visitor, void *via, const struct kst_stretch *wait)
{
	return (void *)add_link(container_of(visitor, struct walk, visitor),
				(struct link){ wait, (unsigned long)via });
}

static void add_step(struct kst_path_visitor *visitor, const struct kst_path_step *step)
{
	struct walk *walk = container_of(visitor, struct walk, visitor);
	struct line line = line_of(walk, step->stretch ? STEP : MISSING, step->stretch);

	if (step->rival)
		line.rival = party_of(walk->excerpt, step->rival);
	line.ns = step->to - step->from;
	line.longest = min_t(u64, kst_to_us(line.ns), U32_MAX) << 32 |
		       add_link(walk, (struct link){ step->stretch, (unsigned long)step->via,
						     step->closes_cycle });
	add_line(walk, line);
}

static const struct link *link_at(const struct walk *walk, u32 position)
{
	return position ? kst_list_item(&walk->links, position - 1) : NULL;
}

/* The waits between the stall and its largest step, from the last to the first. */
static void add_chain(struct walk *walk, const struct link *root)
{
	const struct link *link;
	unsigned int length = 0, nr = 0;

	for (link = link_at(walk, root->before); link; link = link_at(walk, link->before))
		length++;
	for (link = link_at(walk, root->before); link; link = link_at(walk, link->before), nr++) {
		struct line line = line_of(walk, CHAIN, link->wait);

		kst_relax(nr);
		line.ns = nr;
		if (nr < CHAIN_ENDS || nr + CHAIN_ENDS >= length)
			*(struct line *)kst_list_add(walk->lines) = line;
		else if (nr == CHAIN_ENDS)
			*(struct line *)kst_list_add(walk->lines) =
				(struct line){ GAP, .ns = length - 2 * CHAIN_ENDS };
	}
	if (root->closes_cycle)
		*(struct line *)kst_list_add(walk->lines) = (struct line){ DEADLOCK };
}

static void shorten(struct walk *walk, u64 whole_ns)
{
	struct kst_list *lines = walk->lines;
	struct line *all = lines->items;
	u64 rest_ns = whole_ns;
	size_t count = 0;

	kst_list_merge(lines, LINE_SHAPE);
	kst_list_rank(lines, offsetof(struct line, ns));
	for (; count < min_t(size_t, lines->count, MAX_STEPS); count++) {
		if (count && all[count].ns < whole_ns / MINOR_STEP)
			break;
		rest_ns -= all[count].ns;
	}
	lines->count = count;
	if (kst_to_us(rest_ns))
		*(struct line *)kst_list_add(lines) = (struct line){ REST, .ns = rest_ns };
	if (count)
		add_chain(walk, link_at(walk, all->longest));
}

static int list_path(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_alarm *stall = view->alarms.items;
	struct walk walk = { { enter, add_step }, &view->timeline, lines };
	struct kst_graph graph = {};

	if (!view->timeline.records)
		return -ENODATA;
	walk.err = kst_list_init(lines, sizeof(struct line), 256)		?:
			   kst_list_init(&walk.links, sizeof(struct link), 256) ?:
			   kst_graph_init(&graph, &view->timeline.records->stretch,
					  view->timeline.nr_stretches);
	if (!walk.err)
		kst_path_walk(&graph, stall->who.pid, stall->from - view->origin,
			      stall->from - view->origin + stall->ns, &walk.visitor);
	if (!walk.err)
		shorten(&walk, stall->ns);
	kst_graph_destroy(&graph);
	kst_free(walk.links.items);
	return walk.err;
}

static void show_step(struct seq_file *out, struct kst_view *view, const struct line *line)
{
	seq_printf(out, "%llu %u %s ", kst_to_us(line->ns), (u32)line->thread.pid,
		   kst_bucket_name(line->bucket));
	kst_show_what(out, view, line->bucket, line->what);
	if (line->rival.pid)
		kst_show_party(out, line->rival);
	else
		seq_puts(out, " 0 -");
	seq_printf(out, " %s ", kst_name_field(line->thread.comm).text);
	if (line->stack && view->stacks)
		kst_show_stack(out, view, line->stack, KST_ROOT_FIRST);
	else if (!line->boosted)
		seq_putc(out, '-');
	if (line->boosted)
		seq_puts(out, line->stack && view->stacks ? ";[boosted]" : "[boosted]");
}

static void show_line(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;

	switch (line->kind) {
	case STEP:
		show_step(out, view, line);
		break;
	case CHAIN:
		seq_printf(out, "# %s %s (pid %u) waiting: ",
			   line->ns ? "which kept" : "The first step kept",
			   kst_name_field(line->thread.comm).text, (u32)line->thread.pid);
		kst_show_what(out, view, line->bucket, line->what);
		break;
	case GAP:
		seq_printf(out, "# and so on, through %llu more waits", line->ns);
		break;
	case DEADLOCK:
		seq_puts(out, "# This is a deadlock: the first step waits for one of these.");
		break;
	default:
		seq_printf(out, "%llu 0 - - - 0 - %s -", kst_to_us(line->ns),
			   line->kind == MISSING ? "[missing]" : "[others]");
	}
}

const struct kst_section kst_path_table = {
	.name = "path",
	.needs = KST_VIEW_FROZEN | KST_VIEW_FROZEN_PATH,
	.columns = " us pid bucket cause object by_pid by_comm comm stack",
	.list = list_path,
	.show = show_line,
};
