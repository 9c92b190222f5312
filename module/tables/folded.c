// SPDX-License-Identifier: GPL-2.0
/* The lines of the folded tables, in which threads of one name share their stacks. */
#include "base/clock.h"
#include "core/ledger.h"
#include "folded.h"
#include "ustack/frames.h"

#define LINE_SHAPE ((struct kst_shape){ .keys = 7, .sums = 1, .maxima = 1 })

struct kst_line_key kst_line_key(struct kst_view *view, u64 place, u64 detail)
{
	enum kst_bucket bucket = kst_place_bucket(place);
	struct kst_line_key key = {
		.comm = *kst_view_name(view, place, detail),
		.text_hash = U64_MAX,
		.reason = kst_is_waiting(bucket) ? bucket : KST_CPU,
		.user_hash = kst_user_text_hash(view->user, kst_place_user(place)),
	};
	u32 stack = kst_place_stack(place);

	if (stack != KST_UNSAMPLED)
		key.text_hash = kst_stack_text_hash(view->stacks, stack, view->buffer);
	return key;
}

void kst_show_folded(struct seq_file *out, struct kst_view *view, const struct kst_line_key *key,
		     u64 place)
{
	enum kst_bucket bucket = kst_place_bucket(place);

	seq_puts(out, key->comm.text);
	kst_show_user(out, view, kst_place_user(place), key->user_leaf & KST_LEAF_MASK,
		      KST_ROOT_FIRST);
	/* Its frames take the place of [user]. */
	if (key->user_leaf)
		return;
	seq_putc(out, ';');
	if (kst_place_stack(place) == KST_UNSAMPLED)
		seq_puts(out, "[unsampled]");
	else
		kst_show_stack(out, view, kst_place_stack(place), KST_ROOT_FIRST);
	if (kst_is_waiting(bucket))
		seq_printf(out, ";[%s]", kst_bucket_name(bucket));
}

/* The list must have room. */
struct kst_line *kst_lines_add(struct kst_list *lines, struct kst_view *view, u64 place, u64 detail,
			       u64 weight)
{
	struct kst_line *line = kst_list_add(lines);

	*line = (struct kst_line){ kst_line_key(view, place, detail), weight, place };
	return line;
}

void kst_lines_add_waits(struct kst_list *lines, struct kst_view *view)
{
	const struct kst_wait_entry *wait;

	kst_list_for_each(wait, &view->entries[KST_WAITS])
		kst_lines_add(lines, view, wait->place, wait->detail, wait->ns);
}

/* Leaves the lines of each name together, with KST_UNSAMPLED last. */
void kst_lines_merge(struct kst_list *lines)
{
	kst_list_merge(lines, LINE_SHAPE);
}

void kst_show_line_us(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_line *line = item;

	kst_show_folded(out, view, &line->key, line->place);
	seq_printf(out, " %llu", kst_to_us(line->weight));
}
