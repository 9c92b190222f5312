// SPDX-License-Identifier: GPL-2.0
/* The causes view: each cause and object over all threads, with the owners behind it. */
#include "render/views.h"

#define MAX_NAMES 3

static const char *const class_names[KST_NR_CLASSES] = { "stalled", "running", "waiting", "idle" };

struct line_of_cause {
	struct waiting waiting;
	struct portion first;
	enum kst_class klass;
	struct groups threads; /* of struct sum */
};

struct owner {
	struct sum sum;
	struct party party;
};

static const char *identity(struct cause cause)
{
	return text_of("%s %s", cause.name, cause.object ?: "-");
}

static int harm_first(const void *a, const void *b)
{
	const struct line_of_cause *left = *(void *const *)a, *right = *(void *const *)b;

	return (int)left->klass - (int)right->klass ?:
		       larger_first(left->waiting.ns, right->waiting.ns);
}

static GPtrArray *sum_causes(const struct recording *recording)
{
	struct groups lines = {};

	for_each_row(const struct portion, portion, recording->portions) {
		for (int klass = 0; klass < KST_NR_CLASSES; klass++) {
			u64 ns = portion_ns(portion, klass);
			struct line_of_cause *line;

			if (!ns)
				continue;
			line = groups_add(&lines, sizeof(*line),
					  text_of("%d %d %s", klass, portion->bucket,
						  identity(portion->cause)),
					  ns);
			line->first = *portion;
			line->klass = klass;
			groups_add(&line->threads, sizeof(struct sum), portion->thread->comm, ns);
			/* The waits are not counted by who ended them. */
			if (ns < portion->total_ns - ns + (klass == KST_IDLING))
				continue;
			line->waiting.waits.count += portion->waits.count;
			line->waiting.waits.max_ns =
				MAX(line->waiting.waits.max_ns, MIN(portion->waits.max_ns, ns));
		}
	}
	return groups_sort(&lines, harm_first);
}

/* Each cause's groups of struct owner, by its identity. */
static GHashTable *sum_owners(const struct recording *recording)
{
	GHashTable *all = arena_map(NULL, NULL);

	for_each_row(const struct ownership, row, recording->ownerships) {
		void *key = (void *)identity(row->cause);
		struct groups *owners = g_hash_table_lookup(all, key) ?:
									arena_new(struct groups, 1);
		struct owner *owner = groups_add(owners, sizeof(*owner), describe_party(row->owner),
						 row->total_ns);

		owner->party = row->owner;
		g_hash_table_insert(all, key, owners);
	}
	return all;
}

static GPtrArray *owners_of(GHashTable *all, const struct line_of_cause *line)
{
	struct groups *owners = g_hash_table_lookup(all, identity(line->first.cause));

	return owners && line->klass != KST_IDLING ? groups_rank(owners) : NULL;
}

void causes_print(const struct recording *recording, const struct view_options *options)
{
	GHashTable *owners = sum_owners(recording);
	struct table *table = table_new("lrrrllll");

	table_add(table, "class\ttotal\tcount\tlongest\tbucket\tcause\tobject\tthreads");
	for_each_entry(const struct line_of_cause, line, sum_causes(recording)) {
		const struct waits *waits = &line->waiting.waits;
		GString *names = arena_string("");

		for_first_entries(const struct sum, thread, groups_rank(&line->threads), MAX_NAMES)
			say(names, "%s%s", thread_nr ? ", " : "", thread->name);
		if (line->threads.all->len > MAX_NAMES)
			say(names, ", %u more", line->threads.all->len - MAX_NAMES);
		for_first_entries(const struct owner, owner, owners_of(owners, line), MAX_NAMES)
			say(names, "%s %s for %s", owner_nr ? "," : "; owner", owner->sum.name,
			    format_duration(owner->sum.sum).text);
		table_add(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s", class_names[line->klass],
			  format_duration(line->waiting.ns).text,
			  waits->count ? format_count(waits->count).text : "-",
			  waits->count ? format_duration(waits->max_ns).text : "-",
			  kst_bucket_name(line->first.bucket), line->first.cause.name,
			  line->first.cause.object ?: "-", names->str);
	}
	table_print(table, 0);
}

void causes_print_json(const struct recording *recording, const struct view_options *options)
{
	GHashTable *owners = sum_owners(recording);

	json_each_entry("causes", const struct line_of_cause, line, sum_causes(recording)) {
		json_keys(KEY("class", class_names[line->klass]),
			  KEY("bucket", kst_bucket_name(line->first.bucket)),
			  KEY("cause", line->first.cause.name),
			  KEY("object", line->first.cause.object),
			  KEY("total_ns", line->waiting.ns),
			  KEY("count", line->waiting.waits.count),
			  KEY("max_ns", line->waiting.waits.max_ns));
		json_each_entry("threads", const struct sum, thread, groups_rank(&line->threads))
			json_keys(KEY("comm", thread->name), KEY("total_ns", thread->sum));
		json_each_entry("owners", const struct owner, owner, owners_of(owners, line))
			json_keys(KEY("pid", owner->party.pid), KEY("comm", owner->party.comm),
				  KEY("total_ns", owner->sum.sum));
	}
}
