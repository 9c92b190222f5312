// SPDX-License-Identifier: GPL-2.0
/* Which stretches a WHAT takes away. */
#include "analysis/stacks.h"
#include "analysis/whatif.h"

enum key {
	COMM,
	PID,
	BUCKET,
	CAUSE,
	OBJECT,
	FUNCTION,
	NR_KEYS
};

#define KEYS "comm|pid|bucket|cause|object|function"

/* The weight of a thread's waits at one kernel stack, or of its samples; and that in the function. */
struct part {
	u64 key;
	double whole, inside;
};

struct removal {
	const struct recording *recording;
	GPtrArray *values[NR_KEYS]; /* any of a key's will do; NULL if it has none */
	double part;
	GHashTable *parts;
	GHashTable *known; /* by interned frames: 1 if they have the function, else 2 */
};

static bool matches(const struct removal *removal, enum key key, const char *text)
{
	for_each_entry(const char, pattern, removal->values[key])
		if (!strcmp(pattern, text) ||
		    (strpbrk(pattern, "*?") && g_pattern_match_simple(pattern, text)))
			return true;
	return !removal->values[key];
}

static bool has_function(struct removal *removal, const char *frames)
{
	long known = (long)g_hash_table_lookup(removal->known, frames);

	if (!known) {
		known = 2;
		for_each_entry(const char, name, frames_split((struct frames){ frames, NULL }))
			known = matches(removal, FUNCTION, name) ? 1 : known;
		g_hash_table_insert(removal->known, (void *)frames, (void *)known);
	}
	return known == 1;
}

/* Threads too short to have a sample of their own go by their name. Stack 0 stands for the samples. */
#define thread_key(pid, stack) ((u64)(pid) << KST_STACK_BITS | (stack))
#define name_key(comm, stack) (kst_hash_add((size_t)(comm), stack) | BIT_ULL(63))

static void weigh(struct removal *removal, const struct thread *thread, u64 stack,
		  const char **parts, u64 weight)
{
	u64 keys[] = { thread_key(thread->pid, stack), name_key(thread->comm, stack) };
	bool is_inside = false;

	for (; *parts; parts++)
		is_inside |= has_function(removal, *parts);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		struct part *part = g_hash_table_lookup(removal->parts, &keys[i]);

		if (!part) {
			part = arena_new(struct part, 1);
			part->key = keys[i];
			g_hash_table_add(removal->parts, part);
		}
		part->whole += (double)weight;
		part->inside += is_inside ? (double)weight : 0;
	}
}

/* The timeline has only kernel stacks. The sums say how those split among user stacks. */
static void weigh_functions(struct removal *removal)
{
	const struct recording *recording = removal->recording;
	const char *parts[STACK_PARTS + 1], *clock = samples_clock(recording);

	removal->parts = arena_map(g_int64_hash, g_int64_equal);
	removal->known = arena_map(NULL, NULL);
	for_each_row(const struct wait, wait, recording->waits) {
		stack_parts(parts, wait->user, 0, wait->stack);
		if (wait->stack->id && !waits_for_cpu(wait->reason))
			weigh(removal, wait->thread, wait->stack->id, parts, wait->total_ns);
	}
	for_each_row(const struct sample, sample, recording->samples) {
		stack_parts(parts, sample->user, sample_leaf(sample), sample->stack);
		if (sample->thread && sample->event == clock)
			weigh(removal, sample->thread, 0, parts, sample->weight);
	}
}

static const char *checked(enum key key, const char *value)
{
	GString *choices = arena_string("");
	u64 pid;

	if (key == PID && !text_to_u64(value, &pid))
		die_usage("bad pid '%s' in --remove; give a number", value);
	for (int i = 0; key == BUCKET && i < KST_NR_BUCKETS; i++)
		say(choices, "|%s", kst_bucket_name(i));
	for (int i = KST_FOR_OTHER; key == CAUSE && i < KST_NR_CAUSES; i++)
		say(choices, "|%s", kst_cause_name(i));
	if (key == BUCKET)
		return kst_bucket_name(index_among("bucket", value, choices->str + 1));
	if (key == CAUSE)
		return kst_cause_name(KST_FOR_OTHER +
				      index_among("cause", value, choices->str + 1));
	if (key == PID)
		return text_of("%llu", pid);
	return key == FUNCTION ? intern(value) :
				 intern_take(g_strdelimit(g_strdup(value), " \t;", '_'));
}

struct removal *removal_new(const struct recording *recording, const char *what, double part)
{
	struct removal *removal = arena_new(struct removal, 1);
	g_auto(GStrv) terms = g_strsplit(what ?: "", ",", -1);

	*removal = (struct removal){ recording, .part = what ? part : 0 };
	for (char **term = terms; *term; term++) {
		char *value = strchr(*term, '=');
		enum key key;

		if (!value || !*g_strstrip(value + 1))
			die_usage(
				"bad --remove '%s'; give KEY=VALUE[,...], such as comm=gzip,cause=work",
				what);
		*value++ = '\0';
		key = index_among("key", g_strstrip(*term), KEYS);
		removal->values[key] = removal->values[key] ?: arena_list();
		g_ptr_array_add(removal->values[key], (void *)checked(key, value));
	}
	if (removal->values[FUNCTION] && recording->is_cut)
		refuse("its samples and user stacks have no times; leave out --between, or function");
	if (removal->values[FUNCTION])
		weigh_functions(removal);
	return removal;
}

static double function_share(struct removal *removal, const struct kst_stretch *stretch)
{
	const struct recording *recording = removal->recording;
	const struct stack *stack = find_by_key(recording->stacks, stretch->stack);
	const char *comm = naming_at(recording, stretch->pid, kst_to(stretch))->thread.comm;
	const struct part *part;

	if (stretch->bucket >= KST_FIRST_REASON && (!stretch->stack || !stack))
		return 0;
	if (stretch->stack && stack && has_function(removal, stack->frames))
		return 1;
	part = g_hash_table_lookup(removal->parts, &(u64){ thread_key(stretch->pid, stretch->stack) }) ?:
		       g_hash_table_lookup(removal->parts,
					   &(u64){ name_key(comm, stretch->stack) });
	return part ? fraction(part->inside, part->whole) : 0;
}

static bool is_of_thread(const struct removal *removal, const struct kst_stretch *stretch)
{
	const struct naming *naming = naming_at(removal->recording, stretch->pid, kst_to(stretch));

	return !naming->is_left_out && matches(removal, COMM, naming->thread.comm) &&
	       (!removal->values[PID] ||
		matches(removal, PID, format_label("%u", (guint)stretch->pid).text) ||
		matches(removal, PID, format_label("%llu", naming->tgid).text));
}

double removal_share(struct removal *removal, const struct kst_stretch *stretch, bool shared)
{
	GPtrArray *const *values = removal->values;
	bool names_kind = values[BUCKET] || values[CAUSE] || values[OBJECT];
	struct cause cause;

	/* These go only if they are asked for. They follow from what the other threads do. */
	if (!removal->part || (!names_kind && (kst_stretch_cause(stretch) == KST_FOR_QUEUE ||
					       (shared && !values[FUNCTION]))))
		return 0;
	cause = cause_of(removal->recording, stretch);
	/* Minor faults are part of any program's work. */
	if (stretch->bucket == KST_CPU_FAULT && cause.id == KST_FOR_OTHER)
		cause.id = KST_FOR_WORK;
	if (!matches(removal, CAUSE, kst_cause_name(cause.id)) ||
	    !matches(removal, BUCKET, kst_bucket_name(stretch->bucket)) ||
	    !matches(removal, OBJECT, cause.object ?: "-") ||
	    ((values[COMM] || values[PID] || is_narrowing()) && !is_of_thread(removal, stretch)))
		return 0;
	return removal->part * (values[FUNCTION] ? function_share(removal, stretch) : 1);
}

bool removal_has_queues(const struct removal *removal)
{
	return (removal->values[CAUSE] || removal->values[BUCKET]) && !removal->values[OBJECT] &&
	       matches(removal, CAUSE, "queue") &&
	       (matches(removal, BUCKET, "runq") || matches(removal, BUCKET, "preempted"));
}

/* "?" stands in for what a value can't have. */
#define as_value(text) intern_take(g_strdelimit(g_strdup(text), ",", '?'))

const char *removal_of(const struct recording *recording, const struct finding *finding,
		       bool hottest)
{
	const struct node *root = finding->root;
	const char *comm = text_of("comm=%s,", as_value(root->thread.comm));
	struct cause cause = root->cause;

	if (hottest) {
		for_first_entries(const struct function, function,
				  functions_of_name(recording, samples_clock(recording),
						    root->thread.comm, WITH_TOTALS)
					  .ranked,
				  1)
			if (!strstr(function->name, "+0x") && *function->name != '[')
				return text_of("%sfunction=%s", comm, as_value(function->name));
		return NULL;
	}
	if (root->bucket <= KST_CPU_FAULT && !cause_says_more(cause.id))
		return text_of("%scause=work", comm);
	if (class_of(root) == KST_STALLED && cause.id != KST_FOR_QUEUE)
		comm = "";
	if (cause.id == KST_FOR_OTHER)
		return text_of("%sbucket=%s", comm, kst_bucket_name(root->bucket % KST_NR_BUCKETS));
	return text_of("%scause=%s%s%s", comm, cause.name, cause.object ? ",object=" : "",
		       cause.object ? as_value(cause.object) : "");
}
