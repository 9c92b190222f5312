// SPDX-License-Identifier: GPL-2.0
/* Paths, outliers and the verdict as JSON, and the path in order of time. */
#include "render/views.h"

/* Once a path has listed so many vias, a long list keeps only its first and its last few. */
#define MAX_VIAS 100000
#define VIA_ENDS 4u
#define MAX_MOMENTS 200

const char *time_of_day(const struct recording *recording, const struct outlier *event,
			const char *format)
{
	u64 ns = event->time_ns ?:
			 status_get_u64(recording->status, "start_time_ns") + event->start_ns;
	g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
	g_autoptr(GDateTime) utc = g_date_time_add(epoch, (gint64)(ns / NSEC_PER_USEC));
	g_autoptr(GDateTime) local = g_date_time_to_local(utc);

	return intern_take(g_date_time_format(local, format));
}

GPtrArray *deadlock_members(const struct node *last)
{
	GPtrArray *members = arena_list();
	const struct node *first = last;

	while (first->via && first->thread.pid != last->longest->by)
		first = first->via;
	g_ptr_array_set_size(members, (int)(last->depth - first->depth + 1));
	for (guint i = members->len; last && i--; last = last->via)
		members->pdata[i] = (void *)last;
	return members;
}

static void put_wait(const struct node *node)
{
	json_item(NULL, KEY("pid", node->thread.pid), KEY("comm", node->thread.comm),
		  KEY("cause", node->cause.name));
}

static void put_vias(const struct node *step, size_t *listed)
{
	bool is_cut = *listed > MAX_VIAS && step->depth > VIA_ENDS + 1;
	guint count = is_cut ? VIA_ENDS : step->depth;
	const struct node **vias = g_new(const struct node *, count + 1);
	const struct node *node = step;

	for (guint i = count; i--;)
		vias[i] = node = node->via;
	json_in_array("via") {
		if (is_cut)
			put_wait(step->top);
		for (guint i = 0; i < count; i++)
			put_wait(vias[i]);
	}
	json_keys(KEY_IF(is_cut, "via_omitted", step->depth - VIA_ENDS - 1));
	*listed += count;
	g_free((void *)vias);
}

static void put_path(const struct path *path)
{
	const struct node *cycle = NULL;
	size_t listed = 0;

	json_keys(KEY("pid", path->thread.pid), KEY("comm", path->thread.comm),
		  KEY("start_ns", path->from), KEY("total_ns", path->to - path->from),
		  KEY("missing_ns", path->missing_ns));
	json_each_entry("steps", const struct node, step, path->steps) {
		json_keys(KEY("pid", step->thread.pid), KEY("comm", step->thread.comm),
			  KEY("bucket", kst_bucket_name(step->bucket)),
			  KEY("cause", step->cause.name), KEY("object", step->cause.object),
			  KEY("total_ns", step->self_ns), KEY("count", step->count),
			  KEY("frames", step->stack ? step->stack->frames : NULL),
			  KEY("by_comm", step->rival), KEY("boosted", (bool)is_boosted(step)));
		put_vias(step, &listed);
		cycle = cycle ?: step->closes_cycle ? step : NULL;
	}
	if (cycle)
		json_in_array("deadlock")
			for_each_entry(const struct node, member, deadlock_members(cycle))
				put_wait(member);
}

void path_print_key(const struct path *path)
{
	if (path)
		json_in_object("path")
			put_path(path);
	else
		json_keys(NULL_KEY("path"));
}

#define KEY_OR_NULL(condition, key, value) ((condition) ? KEY(key, value) : NULL_KEY(key))

void finding_print_json(const struct verdict *verdict)
{
	const struct finding *finding = &verdict->finding;
	const struct node *root = finding->root, *victim = root ? root->victim ?: root : NULL;
	const char *by = root ? root->rival : NULL;
	struct prediction fix = predict_fix(verdict);

	/* Of a holder, the sums may know only the name. */
	if (root && root->via && root->bucket == KST_UNKNOWN) {
		by = root->thread.comm;
		root = root->via;
	}
	json_item("verdict", KEY("text", verdict_text(verdict)), KEY("healthy", verdict->healthy),
		  KEY("remedy", verdict_remedy(verdict)),
		  KEY_OR_NULL(root, "pid", root->thread.pid),
		  KEY_OR_NULL(root, "comm", root->thread.comm),
		  KEY_OR_NULL(root, "bucket", kst_bucket_name(root->bucket)),
		  KEY_OR_NULL(root, "cause", root->cause.name),
		  KEY_OR_NULL(root, "object", root->cause.object), KEY("by_comm", by),
		  KEY_OR_NULL(root, "total_ns", finding->ns),
		  KEY_OR_NULL(root, "share", MIN(fraction(finding->ns, verdict->whole_ns), 1)),
		  KEY_OR_NULL(victim && !verdict->healthy, "victim_comm", victim->thread.comm),
		  KEY_OR_NULL(!fix.refusal, "after_ns", fix.after_ns),
		  KEY_OR_NULL(!fix.refusal, "gain_ns", fix.before_ns - fix.after_ns),
		  KEY("deadlock", (bool)(root && root->closes_cycle)));
	path_print_key(verdict->path);
}

/* Of a span, it gives the wait or the work that most of it went to. */
void event_print_json(const struct recording *recording, const struct finding *finding)
{
	const struct outlier *event = finding->outlier;
	struct cause cause = is_span(event) ? finding->root->top->cause : event->cause;

	json_keys(KEY("time", time_of_day(recording, event, "%FT%T.%f%:z")),
		  KEY("pid", event->thread.pid),
		  KEY("comm", is_span(event) ? finding->path->thread.comm : event->thread.comm),
		  KEY("bucket",
		      kst_bucket_name(is_span(event) ? finding->root->top->bucket : event->bucket)),
		  KEY("cause", cause.name), KEY("object", cause.object),
		  KEY("total_ns", event->total_ns),
		  KEY_IF(!event->time_ns, "usual_ns", event->usual_ns),
		  KEY("unfinished", (bool)event->unfinished));
}

void verdict_print_json(const struct verdict *verdict)
{
	finding_print_json(verdict);
	json_each_row("outliers", const struct finding, each, verdict->outliers) {
		event_print_json(verdict->recording, each);
		path_print_key(each->path);
	}
}

/* The verdict's path again, with each moment, from the last to the first. */
static const struct path *retrace(const struct recording *recording, GArray *moments)
{
	const struct path *path = find_verdict(recording).path;

	if (!path)
		refuse("its timeline has none of the target's threads; record again");
	return path_find(recording, path->thread.pid, path->from, path->to, moments);
}

const char *describe_step(const struct node *step)
{
	return text_of("%s: %s%s", describe_party(step->thread), describe_node(step),
		       step->via ? text_of(", for %s", step->via->thread.comm) : "");
}

GPtrArray *path_lines(const struct path *path)
{
	struct groups lines = {};

	for_each_entry(const struct node, step, path->steps)
		if (step->self_ns >= (path->to - path->from) / 1000 || !step_nr)
			groups_add(&lines, sizeof(struct sum), describe_step(step), step->self_ns);
	return groups_rank(&lines);
}

/* Neighbours that are each too short to matter share a line. */
void path_print(const struct recording *recording, const struct view_options *options)
{
	GArray *moments = arena_array(sizeof(struct moment));
	const struct path *path = retrace(recording, moments);
	u64 floor_ns = (path->to - path->from) / MAX_MOMENTS;
	struct table *table = table_new("rrl");

	printf("The path of %s over %s, from %s\n\n", describe_party(path->thread),
	       format_duration(path->to - path->from).text,
	       time_of_day(recording, &(struct outlier){ .start_ns = path->from }, "%F %T.%f"));
	table_add(table, "after\ttook\twho, and what");
	for (guint i = moments->len; i;) {
		const struct moment *all = (void *)moments->data, *first = &all[--i], *most = first;
		bool is_short = first->to - first->from < floor_ns, is_mixed = false;

		for (; i && (all[i - 1].step == first->step ||
			     (is_short && all[i - 1].to - all[i - 1].from < floor_ns));
		     i--) {
			is_mixed |= all[i - 1].step != first->step;
			if (all[i - 1].to - all[i - 1].from > most->to - most->from)
				most = &all[i - 1];
		}
		table_add(table, "%s\t%s\t%s", format_duration(first->from - path->from).text,
			  format_duration(all[i].to - first->from).text,
			  text_shorten(text_of("%s%s",
					       is_mixed ? text_of("%td short steps, such as ",
								  first - &all[i] + 1) :
							  "",
					       most->step ? describe_step(most->step) :
							    "missing from the timeline"),
				       SCREEN_WIDTH - 20));
	}
	table_print(table, 0);
}

void path_print_json(const struct recording *recording, const struct view_options *options)
{
	GArray *moments = arena_array(sizeof(struct moment));

	path_print_key(retrace(recording, moments));
	json_in_array("moments")
		for (guint i = moments->len; i--;) {
			const struct moment *moment = &g_array_index(moments, struct moment, i);
			const struct node *step = moment->step;

			json_item(NULL, KEY("start_ns", moment->from),
				  KEY("total_ns", moment->to - moment->from),
				  KEY_OR_NULL(step, "pid", step->thread.pid),
				  KEY_OR_NULL(step, "comm", step->thread.comm),
				  KEY_OR_NULL(step, "bucket", kst_bucket_name(step->bucket)),
				  KEY_OR_NULL(step, "cause", step->cause.name),
				  KEY_OR_NULL(step, "object", step->cause.object),
				  KEY_OR_NULL(step, "by_comm", step->rival));
		}
}
