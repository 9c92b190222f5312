// SPDX-License-Identifier: GPL-2.0
#include "recording/recording.h"

#define MAX_DEPTH 4096
#define MAX_STACKS 5000000

static void next_part(struct frames *frames)
{
	frames->part = frames->more ? *frames->more++ : NULL;
}

struct frame frames_next(struct frames *frames)
{
	const char *name = frames->part, *end = strchrnul(name, ';');

	frames->part = end + 1;
	if (!*end)
		next_part(frames);
	return (struct frame){ name, (int)(end - name) };
}

const GPtrArray *frames_split(struct frames frames)
{
	static GPtrArray *names;
	static GString *text;

	names = names ?: g_ptr_array_new();
	text = g_string_assign(text ?: g_string_new(NULL), frames.part);
	for (next_part(&frames); frames.part; next_part(&frames))
		g_string_append(g_string_append_c(text, ';'), frames.part);
	g_ptr_array_set_size(names, 0);
	for (char *rest = text->str; rest;)
		g_ptr_array_add(names, strsep(&rest, ";"));
	return names;
}

struct profile *profile_new(void)
{
	struct profile *profile = arena_new(struct profile, 1);

	profile->stacks = arena_array(sizeof(struct profile_stack));
	return profile;
}

void profile_add(struct profile *profile, struct frames frames, double weight)
{
	struct profile_stack stack = { frames, weight, 0, KST_UNKNOWN };
	bool in_waker = false;

	if (profile->stacks->len == MAX_STACKS)
		refuse("more than the limit of %d stacks; merge or filter them first", MAX_STACKS);
	for (int depth = 1; frames.part; depth++) {
		struct frame frame = frames_next(&frames);
		enum kst_bucket reason = KST_UNKNOWN;

		if (depth > MAX_DEPTH)
			refuse("a stack has more than the limit of %d frames; shorten it",
			       MAX_DEPTH);
		/* Both ends can be a thread's name, and a thread can call itself "[io]". */
		in_waker |= depth > 1 && frame.length == 2 && !memcmp(frame.name, WAKER_DIVIDER, 2);
		if (*frame.name == '[' && frame.name[frame.length - 1] == ']')
			reason = reason_from_name(frame.name + 1, frame.length - 2);
		if (reason != KST_UNKNOWN && depth > 1 && !in_waker)
			stack.reason = reason;
		profile->size += frame.length + 1;
	}
	if (profile->size > (size_t)INPUT_MAX_MIB << 20)
		refuse("its folded stacks pass the limit of %d MiB; record fewer threads",
		       INPUT_MAX_MIB);
	profile->has_reasons |= stack.reason != KST_UNKNOWN;
	g_array_append_val(profile->stacks, stack);
}

/* The end of a stack sorts first and that of a frame next, so stacks with one root lie together. */
static int rank_at(const char *at, const struct frames *frames)
{
	return *at == ';' || (!*at && frames->more && *frames->more) ? 1 : (guchar)*at;
}

static int compare_stacks(const void *a, const void *b)
{
	struct frames left = *(const struct frames *)a, right = *(const struct frames *)b;

	for (;;) {
		size_t i = left.part == right.part ? strlen(left.part) : 0;

		while (left.part[i] == right.part[i] && left.part[i])
			i++;
		left.part += i;
		right.part += i;
		if (rank_at(left.part, &left) != 1 || rank_at(right.part, &right) != 1)
			return rank_at(left.part, &left) - rank_at(right.part, &right);
		frames_next(&left);
		frames_next(&right);
		g_assert(left.part && right.part);
	}
}

void profile_hide(struct profile *profile, u64 reasons, const char *root)
{
	guint kept = 0;

	for_each_row(const struct profile_stack, stack, profile->stacks)
		if (stack->weight > 0 && !(reasons & BIT_ULL(stack->reason)) &&
		    !(root && g_str_has_prefix(stack->frames.part, root) &&
		      rank_at(stack->frames.part + strlen(root), &stack->frames) == 1))
			g_array_index(profile->stacks, struct profile_stack, kept++) = *stack;
	g_array_set_size(profile->stacks, kept);
}

void profile_finish(struct profile *profile)
{
	g_array_sort(profile->stacks, compare_stacks);
	for_each_row(struct profile_stack, stack, profile->stacks) {
		if (stack_nr && !compare_stacks(stack - 1, stack)) {
			stack->weight += stack[-1].weight;
			stack->before += stack[-1].before;
			stack[-1].weight = 0;
		}
	}
	profile_hide(profile, 0, NULL);
}

double profile_total(const struct profile *profile)
{
	double total = 0;

	for_each_row(const struct profile_stack, stack, profile->stacks)
		total += stack->weight;
	return total;
}
