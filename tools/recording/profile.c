// SPDX-License-Identifier: GPL-2.0
#include "recording/profile.h"

#include <math.h>
#include <string.h>

#include "util/input.h"
#include "util/message.h"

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
		/* The root is a thread's name, and a thread can call itself "[io]". */
		if (reason != KST_UNKNOWN && depth > 1)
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

static guint hash_wait(const void *key)
{
	const struct wait *wait = key;

	return (g_str_hash(wait->thread->comm) * 31 + wait->reason) ^
	       (guint)wait->stack_id * 2654435761U;
}

static gboolean fold_alike(const void *a, const void *b)
{
	const struct wait *left = a, *right = b;

	return left->stack == right->stack && left->reason == right->reason &&
	       !strcmp(left->thread->comm, right->thread->comm);
}

/* Threads of one name share their stacks, so each is spelled out once, and not once per thread. */
static bool add_waits(struct profile *profile, const struct recording *recording, GError **error)
{
	GHashTable *positions = g_hash_table_new(hash_wait, fold_alike);
	GString *line = g_string_new(NULL);
	struct wait *wait;
	size_t size = 0;
	bool ok = true;

	for_each_row(wait, recording->waits) {
		guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, wait));

		if (!position) {
			g_string_printf(line, "%s;%s;[%s]", wait->thread->comm, wait->stack->frames,
					wait->reason_name);
			size += line->len;
			if (size >> 20 >= INPUT_MAX_MIB)
				ok = fail(error, "its folded stacks pass the limit of %d MiB; %s",
					  INPUT_MAX_MIB, "record fewer threads");
			else
				ok = profile_add(profile,
						 g_string_chunk_insert(profile->strings, line->str),
						 0, error);
			if (!ok)
				break;
			position = profile->stacks->len;
			g_hash_table_insert(positions, wait, GUINT_TO_POINTER(position));
		}
		g_array_index(profile->stacks, struct profile_stack, position - 1).weight +=
			(double)wait->total_ns;
	}
	g_string_free(line, true);
	g_hash_table_unref(positions);
	return ok;
}

struct profile *profile_from_waits(const struct recording *recording, GError **error)
{
	struct profile_stack *stack;
	struct profile *profile;

	if (!recording->has_waits) {
		fail(error, "it has no off-CPU stacks; record with offcpu in --collect");
		return NULL;
	}
	profile = profile_new(NULL);
	if (!add_waits(profile, recording, error)) {
		profile_free(profile);
		return NULL;
	}
	for_each_row(stack, profile->stacks)
		stack->weight = round(stack->weight / NSEC_PER_USEC);
	profile_finish(profile);
	return profile;
}
