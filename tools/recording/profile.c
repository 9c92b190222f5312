// SPDX-License-Identifier: GPL-2.0
#include "recording/profile.h"

#include <math.h>
#include <string.h>

#include "recording/culprits.h"
#include "util/input.h"
#include "util/message.h"

/* The frame between a sleeper's stack and its waker's. */
#define WAKER_DIVIDER "--"

struct profile *profile_new(char *text)
{
	struct profile *profile = g_new0(struct profile, 1);

	profile->stacks = g_array_new(false, false, sizeof(struct profile_stack));
	profile->text = text;
	profile->strings = g_string_chunk_new(1 << 20);
	return profile;
}

void profile_free(struct profile *profile)
{
	g_array_unref(profile->stacks);
	g_free(profile->text);
	g_string_chunk_free(profile->strings);
	g_free(profile);
}

static enum kst_bucket reason_from_frame(const char *frame, const char *end)
{
	if (*frame != '[' || end[-1] != ']')
		return KST_UNKNOWN;
	return reason_from_name(frame + 1, end - frame - 2);
}

bool profile_add(struct profile *profile, char *frames, double weight, GError **error)
{
	struct profile_stack stack = { frames, weight, KST_UNKNOWN };
	bool in_waker = false;

	if (profile->stacks->len == PROFILE_MAX_STACKS)
		return fail(error, "more than the limit of %d stacks; merge or filter them first",
			    PROFILE_MAX_STACKS);

	for (int depth = 1;; depth++) {
		char *end = strchrnul(frames, ';');
		enum kst_bucket reason = reason_from_frame(frames, end);

		if (depth > PROFILE_MAX_DEPTH)
			return fail(error,
				    "a stack has more than the limit of %d frames; shorten it",
				    PROFILE_MAX_DEPTH);
		/* Both ends can be a thread's name, and a thread can call itself "[io]". */
		in_waker |= depth > 1 && g_str_has_prefix(frames, WAKER_DIVIDER ";");
		if (reason != KST_UNKNOWN && depth > 1 && !in_waker)
			stack.reason = reason;
		if (!*end)
			break;
		*end = *FRAME_SEPARATOR;
		frames = end + 1;
	}
	profile->has_reasons |= stack.reason != KST_UNKNOWN;
	g_array_append_val(profile->stacks, stack);
	return true;
}

static int compare_stacks(const void *a, const void *b)
{
	const struct profile_stack *left = a, *right = b;

	return strcmp(left->frames, right->frames);
}

static void drop_weightless(struct profile *profile)
{
	const struct profile_stack *stack;
	guint kept = 0;

	for_each_row(stack, profile->stacks)
		if (stack->weight > 0)
			g_array_index(profile->stacks, struct profile_stack, kept++) = *stack;
	g_array_set_size(profile->stacks, kept);
}

void profile_finish(struct profile *profile)
{
	struct profile_stack *stack, *previous = NULL;

	g_array_sort(profile->stacks, compare_stacks);
	for_each_row(stack, profile->stacks) {
		if (previous && !compare_stacks(previous, stack)) {
			stack->weight += previous->weight;
			previous->weight = 0;
		}
		previous = stack;
	}
	drop_weightless(profile);
}

void profile_hide(struct profile *profile, u64 reasons)
{
	struct profile_stack *stack;

	for_each_row(stack, profile->stacks)
		if (reasons & BIT_ULL(stack->reason))
			stack->weight = 0;
	drop_weightless(profile);
}

/* Threads of one name share their stacks, so each is spelled out once, and not once per thread. */
struct folder {
	struct profile *profile;
	GHashTable *positions; /* in the profile, plus 1, by struct wake */
	GString *line;
	size_t size;
};

static guint hash_wake(const void *key)
{
	const struct wake *wake = key;

	return (g_str_hash(wake->wait.thread->comm) * 31 + g_str_hash(wake->waker.comm ?: "") +
		wake->wait.reason) ^
	       (guint)(wake->wait.stack_id * 65599 + wake->waker_stack_id) * 2654435761U;
}

static gboolean fold_alike(const void *a, const void *b)
{
	const struct wake *left = a, *right = b;

	return left->wait.stack == right->wait.stack && left->wait.reason == right->wait.reason &&
	       left->waker_stack == right->waker_stack &&
	       !strcmp(left->wait.thread->comm, right->wait.thread->comm) &&
	       !g_strcmp0(left->waker.comm, right->waker.comm);
}

static void spell_out(GString *line, const struct wake *wake)
{
	const struct wait *wait = &wake->wait;
	char **frames;

	g_string_printf(line, "%s;%s;[%s]", wait->thread->comm, wait->stack->frames,
			wait->reason_name);
	if (!wake->waker_stack)
		return;
	g_string_append(line, ";" WAKER_DIVIDER);
	frames = g_strsplit(wake->waker_stack->frames, ";", -1);
	for (guint i = g_strv_length(frames); i > 0; i--)
		g_string_append_printf(line, ";%s", frames[i - 1]);
	g_strfreev(frames);
	g_string_append_printf(line, ";%s", wake->waker.comm);
}

/* Adds @ns to the stack of @wake, which need not have a waker. */
static bool fold(struct folder *folder, const struct wake *wake, double ns, GError **error)
{
	guint position = GPOINTER_TO_UINT(g_hash_table_lookup(folder->positions, wake));
	struct profile *profile = folder->profile;

	if (!position) {
		spell_out(folder->line, wake);
		folder->size += folder->line->len;
		if (folder->size >> 20 >= INPUT_MAX_MIB)
			return fail(error, "its folded stacks pass the limit of %d MiB; %s",
				    INPUT_MAX_MIB, "record fewer threads");
		if (!profile_add(profile,
				 g_string_chunk_insert(profile->strings, folder->line->str), 0,
				 error))
			return false;
		position = profile->stacks->len;
		g_hash_table_insert(folder->positions, g_memdup2(wake, sizeof(*wake)),
				    GUINT_TO_POINTER(position));
	}
	g_array_index(profile->stacks, struct profile_stack, position - 1).weight += ns;
	return true;
}

static bool fold_all(struct folder *folder, const GArray *waits, const GArray *wakes,
		     GError **error)
{
	const struct wait *wait;
	const struct wake *wake;

	for_each_row(wait, waits) {
		struct wake plain = { .wait = *wait };

		if (!fold(folder, &plain, (double)wait->total_ns, error))
			return false;
	}
	if (!wakes)
		return true;

	/* A wake is a part of a wait: its time moves from the plain stack to the longer one. */
	for_each_row(wake, wakes) {
		double ns = (double)wake->wait.total_ns;
		struct wake plain = { .wait = wake->wait };

		if (!fold(folder, &plain, -ns, error) || !fold(folder, wake, ns, error))
			return false;
	}
	return true;
}

static struct profile *profile_from(const GArray *waits, const GArray *wakes, GError **error)
{
	struct folder folder = {
		.profile = profile_new(NULL),
		.positions = g_hash_table_new_full(hash_wake, fold_alike, g_free, NULL),
		.line = g_string_new(NULL),
	};
	bool ok = fold_all(&folder, waits, wakes, error);
	struct profile_stack *stack;

	g_string_free(folder.line, true);
	g_hash_table_unref(folder.positions);
	if (!ok) {
		profile_free(folder.profile);
		return NULL;
	}
	for_each_row(stack, folder.profile->stacks)
		stack->weight = round(stack->weight / NSEC_PER_USEC);
	profile_finish(folder.profile);
	return folder.profile;
}

struct profile *profile_from_waits(const struct recording *recording, GError **error)
{
	if (recording->has_waits)
		return profile_from(recording->waits, NULL, error);
	fail(error, "it has no off-CPU stacks; record with offcpu in --collect");
	return NULL;
}

struct profile *profile_from_wakes(const struct recording *recording, GError **error)
{
	if (recording->has_waits && snapshot_has(recording->snapshot, "wakes"))
		return profile_from(recording->waits, recording->culprits->wakes, error);
	fail(error, "it has no wakers; record with offwake in --collect");
	return NULL;
}
