// SPDX-License-Identifier: GPL-2.0
#include "recording/fold.h"

#include <math.h>
#include <string.h>

#include "recording/culprits.h"
#include "recording/samples.h"
#include "recording/names.h"
#include "util/input.h"
#include "util/message.h"

struct key {
	const char *comm;
	const struct stack *stack;
	enum kst_bucket reason; /* KST_UNKNOWN on a CPU */
	const char *waker; /* or NULL */
	const struct stack *waker_stack;
	const struct user_stack *user; /* or NULL, as is the next */
	const struct user_stack *waker_user;
};

/* After an error it takes nothing more. */
struct folder {
	const struct recording *recording;
	struct profile *profile;
	GHashTable *positions; /* of each key's stack in the profile, from 1 */
	size_t size;
	GError *error;
};

static guint hash_key(const void *pointer)
{
	const struct key *key = pointer;
	guint hash = g_str_hash(key->comm) * 31 + key->reason + (guint)key->stack->id * 2654435761U;

	hash += g_direct_hash(key->user) * 8191 + g_direct_hash(key->waker_user);
	return key->waker ? hash ^ (g_str_hash(key->waker) + (guint)key->waker_stack->id * 65599) :
			    hash;
}

static gboolean same_key(const void *a, const void *b)
{
	const struct key *left = a, *right = b;

	return left->user == right->user && left->waker_user == right->waker_user &&
	       left->stack == right->stack && left->reason == right->reason &&
	       left->waker_stack == right->waker_stack && !strcmp(left->comm, right->comm) &&
	       !g_strcmp0(left->waker, right->waker);
}

static struct folder folder_new(const struct recording *recording)
{
	return (struct folder){
		.recording = recording,
		.profile = profile_new(NULL),
		.positions = g_hash_table_new_full(hash_key, same_key, g_free, NULL),
	};
}

static void append_waker(const struct folder *folder, GString *line, const struct key *key)
{
	g_autofree char *text =
		whole_stack_text(folder->recording, key->waker_user, key->waker_stack);
	g_auto(GStrv) frames = g_strsplit(text, ";", -1);

	g_string_append(line, ";" WAKER_DIVIDER);
	for (guint i = g_strv_length(frames); i > 0; i--)
		g_string_append_printf(line, ";%s", frames[i - 1]);
	g_string_append_printf(line, ";%s", key->waker);
}

static bool add_stack(struct folder *folder, const struct key *key)
{
	g_autoptr(GString) line = g_string_new(NULL);
	g_autofree char *frames = whole_stack_text(folder->recording, key->user, key->stack);
	struct profile *profile = folder->profile;

	g_string_printf(line, "%s;%s", key->comm, frames);
	if (key->reason != KST_UNKNOWN)
		g_string_append_printf(line, ";[%s]", kst_bucket_name(key->reason));
	if (key->waker)
		append_waker(folder, line, key);
	folder->size += line->len;
	if (folder->size >> 20 >= INPUT_MAX_MIB)
		return fail(&folder->error, "its folded stacks pass the limit of %d MiB; %s",
			    INPUT_MAX_MIB, "record fewer threads");
	return profile_add(profile, g_string_chunk_insert(profile->strings, line->str), 0,
			   &folder->error);
}

/* Threads of one name share their stacks, so each is spelled out once, and not once per thread. */
static void fold(struct folder *folder, struct key key, double weight)
{
	guint position = GPOINTER_TO_UINT(g_hash_table_lookup(folder->positions, &key));
	GArray *stacks = folder->profile->stacks;

	if (folder->error || (!position && !add_stack(folder, &key)))
		return;
	if (!position) {
		position = stacks->len;
		g_hash_table_insert(folder->positions, g_memdup2(&key, sizeof(key)),
				    GUINT_TO_POINTER(position));
	}
	g_array_index(stacks, struct profile_stack, position - 1).weight += weight;
}

/* Gives the weights as whole multiples of @unit. */
static struct profile *folder_finish(struct folder *folder, double unit, GError **error)
{
	struct profile_stack *stack;

	g_hash_table_unref(folder->positions);
	if (folder->error) {
		g_propagate_error(error, folder->error);
		profile_free(folder->profile);
		return NULL;
	}
	for_each_row(stack, folder->profile->stacks)
		stack->weight = round(stack->weight / unit);
	profile_finish(folder->profile);
	return folder->profile;
}

static struct key plain_key(const char *comm, const struct stack *stack,
			    const struct user_stack *user, enum kst_bucket reason)
{
	return (struct key){ .comm = comm, .stack = stack, .user = user, .reason = reason };
}

static void fold_waits(struct folder *folder, const struct recording *recording)
{
	const struct wait *wait;

	if (!recording->has_waits && !folder->error)
		fail(&folder->error, "it has no off-CPU stacks; record with offcpu in --collect");
	for_each_row(wait, recording->waits)
		fold(folder, plain_key(wait->thread->comm, wait->stack, wait->user, wait->reason),
		     (double)wait->total_ns);
}

static void fold_sample(struct folder *folder, const struct sample *sample, double scale)
{
	fold(folder, plain_key(sample->comm, sample->stack, sample->user, KST_UNKNOWN),
	     (double)sample->weight * scale);
}

struct profile *profile_from_waits(const struct recording *recording, GError **error)
{
	struct folder folder = folder_new(recording);

	fold_waits(&folder, recording);
	return folder_finish(&folder, NSEC_PER_USEC, error);
}

/* A wake is a part of a wait: its time moves from the plain stack to the longer one. */
struct profile *profile_from_wakes(const struct recording *recording, GError **error)
{
	struct folder folder = folder_new(recording);
	const struct wake *wake;

	if (!recording->has_waits || !snapshot_has(recording->snapshot, "wakes"))
		fail(&folder.error, "it has no wakers; record with offwake in --collect");
	fold_waits(&folder, recording);
	for_each_row(wake, recording->culprits->wakes) {
		const struct wait *wait = &wake->wait;
		struct key key =
			plain_key(wait->thread->comm, wait->stack, wait->user, wait->reason);

		fold(&folder, key, -(double)wait->total_ns);
		key.waker = wake->waker.comm;
		key.waker_stack = wake->waker_stack;
		key.waker_user = wake->waker_user;
		fold(&folder, key, (double)wait->total_ns);
	}
	return folder_finish(&folder, NSEC_PER_USEC, error);
}

struct profile *profile_from_samples(const struct recording *recording, const char *event,
				     bool with_idle, GError **error)
{
	struct folder folder = folder_new(recording);
	const struct sample *sample;

	event = samples_event(recording, event, &folder.error);
	for_each_row(sample, recording->samples)
		if (sample->event == event && (with_idle || !sample_is_idle(sample)))
			fold_sample(&folder, sample, 1);
	return folder_finish(&folder, 1, error);
}

/* What the threads of one name add up to. */
struct name_sums {
	u64 cpu_ns;
	u64 weight;
};

static struct name_sums *sums_of(GHashTable *by_name, const char *comm)
{
	if (!g_hash_table_contains(by_name, comm))
		g_hash_table_insert(by_name, (void *)comm, g_new0(struct name_sums, 1));
	return g_hash_table_lookup(by_name, comm);
}

static void fold_cpu_time(struct folder *folder, const struct recording *recording,
			  const char *clock)
{
	static const struct stack unsampled = { .frames = "[unsampled]" };
	GHashTable *by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	const struct sample *sample;
	const struct thread *thread;

	for_each_row(sample, recording->samples)
		if (sample->event == clock)
			sums_of(by_name, sample->comm)->weight += sample->weight;

	for_each_row(thread, recording->threads) {
		struct name_sums *sums = sums_of(by_name, thread->comm);
		u64 ns = 0;

		for (int bucket = 0; bucket < KST_FIRST_REASON; bucket++)
			ns += thread->bucket_ns[bucket];
		sums->cpu_ns += ns;
		if (!sums->weight)
			fold(folder, plain_key(thread->comm, &unsampled, NULL, KST_UNKNOWN),
			     (double)ns);
	}

	for_each_row(sample, recording->samples) {
		const struct name_sums *sums = sums_of(by_name, sample->comm);

		if (sample->event == clock && sample->weight)
			fold_sample(folder, sample, (double)sums->cpu_ns / (double)sums->weight);
	}
	g_hash_table_unref(by_name);
}

struct profile *profile_from_wall(const struct recording *recording, GError **error)
{
	struct folder folder = folder_new(recording);

	fold_cpu_time(&folder, recording, samples_clock(recording, &folder.error));
	fold_waits(&folder, recording);
	folder.profile->has_reasons = true;
	return folder_finish(&folder, NSEC_PER_USEC, error);
}
