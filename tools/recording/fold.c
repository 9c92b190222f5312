// SPDX-License-Identifier: GPL-2.0
/* Folds a recording's waits and samples into a profile, by thread name and stack. */
#include "recording/recording.h"

/* Two names and their stacks, the reason, the divider and a NULL. */
#define MAX_PARTS (2 * (1 + STACK_PARTS) + 3)

struct folder {
	const struct recording *recording;
	struct profile *profile;
	GHashTable *positions; /* by list of parts: that of its stack in the profile, from 1 */
	GHashTable *reversed; /* by part */
};

static guint hash_parts(const void *parts)
{
	guint hash = 0;

	for (void *const *part = parts; *part; part++)
		hash = hash * 2654435761U + g_direct_hash(*part);
	return hash;
}

static gboolean same_parts(const void *a, const void *b)
{
	void *const *left = a, *const *right = b;

	for (; *left && *left == *right; left++)
		right++;
	return *left == *right;
}

static struct folder folder_new(const struct recording *recording)
{
	return (struct folder){ recording, profile_new(), arena_map(hash_parts, same_parts),
				arena_map(NULL, NULL) };
}

/* @parts go up to a NULL at @end. Threads of one name share their stacks. */
static void fold(struct folder *folder, const char **parts, const char **end, double weight)
{
	guint position = GPOINTER_TO_UINT(g_hash_table_lookup(folder->positions, parts));
	GArray *stacks = folder->profile->stacks;

	if (!position) {
		parts = memcpy(arena_new(char *, end - parts + 1), parts,
			       (end - parts) * sizeof(*parts));
		profile_add(folder->profile, (struct frames){ *parts, parts + 1 }, 0);
		position = stacks->len;
		g_hash_table_insert(folder->positions, parts, GUINT_TO_POINTER(position));
	}
	g_array_index(stacks, struct profile_stack, position - 1).weight += weight;
}

/* Gives the weights as whole multiples of @unit. */
static struct profile *folder_finish(struct folder *folder, double unit)
{
	g_hash_table_remove_all(folder->positions);
	for_each_row(struct profile_stack, stack, folder->profile->stacks)
		stack->weight = round(stack->weight / unit);
	profile_finish(folder->profile);
	return folder->profile;
}

static const char *reversed(struct folder *folder, const char *part)
{
	if (!g_hash_table_contains(folder->reversed, part)) {
		const GPtrArray *names = frames_split((struct frames){ part, NULL });
		GString *text = g_string_sized_new(strlen(part));

		for (guint i = names->len; i--;)
			g_string_append(g_string_append(text, names->pdata[i]), i ? ";" : "");
		g_hash_table_insert(folder->reversed, (void *)part,
				    (void *)intern_take(g_string_free(text, false)));
	}
	return g_hash_table_lookup(folder->reversed, part);
}

/* With a @wake, its time moves from the plain stack of its @wait to the longer one. */
static void fold_wait(struct folder *folder, const struct wait *wait, const struct wake *wake)
{
	const char *parts[MAX_PARTS] = { wait->comm }, *waker[STACK_PARTS + 1];
	const char **end = stack_parts(parts + 1, wait->user, 0, wait->stack);
	char reason[KST_BUCKET_NAME_LEN + 2];
	struct cause cause = wait->cause;

	g_stpcpy(g_stpcpy(g_stpcpy(reason, "["), kst_bucket_name(wait->reason)), "]");
	*end++ = intern(reason);
	if (folder->recording->folds_causes && (cause_says_more(cause.id) || cause.object))
		*end++ = intern_take(
			g_strdelimit(g_strdup_printf("[%s%s%s]", cause.name,
						     cause.object ? ":" : "", cause.object ?: ""),
				     ";", '_'));
	fold(folder, parts, end, (wake ? -1 : 1) * (double)wait->total_ns);
	if (!wake)
		return;
	*end++ = WAKER_DIVIDER;
	for (const char **part = stack_parts(waker, wake->waker_user, 0, wake->waker_stack);
	     part > waker;)
		*end++ = reversed(folder, *--part);
	*end++ = wake->waker.comm;
	fold(folder, parts, end, (double)wait->total_ns);
}

static void fold_waits(struct folder *folder)
{
	if (!folder->recording->has_waits)
		refuse("it has no off-CPU stacks; record with offcpu in --collect");
	for_each_row(const struct wait, wait, folder->recording->waits)
		fold_wait(folder, wait, NULL);
}

static void fold_sample(struct folder *folder, const struct sample *sample, double scale)
{
	const char *parts[MAX_PARTS] = { sample->comm };

	fold(folder, parts,
	     stack_parts(parts + 1, sample->user, sample_leaf(sample), sample->stack),
	     (double)sample->weight * scale);
}

struct profile *profile_from_waits(const struct recording *recording)
{
	struct folder folder = folder_new(recording);

	fold_waits(&folder);
	return folder_finish(&folder, NSEC_PER_USEC);
}

struct profile *profile_from_wakes(const struct recording *recording)
{
	struct folder folder = folder_new(recording);

	if (recording->is_cut)
		refuse("its wakers' stacks have no times; leave out --between");
	if (!recording->has_waits || !snapshot_section(&recording->snapshot, "wakes"))
		refuse("it has no wakers; record with offwake in --collect");
	fold_waits(&folder);
	for_each_row(const struct wake, wake, recording->wakes)
		fold_wait(&folder, &wake->wait, wake);
	return folder_finish(&folder, NSEC_PER_USEC);
}

struct profile *profile_from_samples(const struct recording *recording, const char *event,
				     bool with_idle)
{
	struct folder folder = folder_new(recording);

	event = samples_event(recording, event);
	for_each_row(const struct sample, sample, recording->samples)
		if (sample->event == event && (with_idle || !sample_is_idle(sample)))
			fold_sample(&folder, sample, 1);
	return folder_finish(&folder, 1);
}

/* CPU time is known only under a thread's last name. */
struct name_sums {
	const char *comm;
	u64 weight, cpu_ns;
};

struct profile *profile_from_wall(const struct recording *recording)
{
	struct folder folder = folder_new(recording);
	const char *clock = samples_clock(recording);
	struct name_sums *sums;
	struct groups names = {};

	if (samples_event(recording, NULL) && !clock)
		refuse("none of its events measures time; record cycles or cpu-clock too");
	for_each_row(const struct sample, sample, recording->samples)
		if (sample->event == clock && sample->thread)
			groups_add(&names, sizeof(*sums), sample->thread->comm, sample->weight);
	for_each_row(const struct thread, thread, recording->threads) {
		const char *parts[3] = { thread->comm, "[unsampled]" };

		sums = groups_find(&names, thread->comm);
		if (sums && sums->weight)
			sums->cpu_ns += thread_cpu_ns(thread);
		else
			fold(&folder, parts, parts + 2, (double)thread_cpu_ns(thread));
	}
	for_each_row(const struct sample, sample, recording->samples) {
		sums = sample->event == clock && sample->thread ?
			       groups_find(&names, sample->thread->comm) :
			       NULL;
		if (sums)
			fold_sample(&folder, sample, fraction(sums->cpu_ns, sums->weight));
	}
	fold_waits(&folder);
	folder.profile->has_reasons = true;
	return folder_finish(&folder, NSEC_PER_USEC);
}
