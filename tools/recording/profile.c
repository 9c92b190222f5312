// SPDX-License-Identifier: GPL-2.0
#include "recording/profile.h"

#include <string.h>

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
	struct profile_stack stack = { frames, weight, KST_UNKNOWN, 0 };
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
			stack->before += previous->before;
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

void profile_drop_root(struct profile *profile, const char *root)
{
	struct profile_stack *stack;

	for_each_row(stack, profile->stacks)
		if (g_str_has_prefix(stack->frames, root) &&
		    stack->frames[strlen(root)] == *FRAME_SEPARATOR)
			stack->weight = 0;
	drop_weightless(profile);
}
