// SPDX-License-Identifier: GPL-2.0
/* Each thread's buckets, split by cause and object. */
#include <linux/math64.h>

#include "base/clock.h"
#include "view.h"

struct line {
	struct kst_cause_entry entry;
	u64 us;
};

/* The cause, a space and the object. */
void kst_show_what(struct seq_file *out, const struct kst_view *view, enum kst_bucket bucket,
		   u64 what)
{
	char address[KST_ADDRESS_LEN];

	seq_printf(out, "%s %s", kst_cause_name(kst_cause_in(bucket, what)),
		   kst_object_text(view->objects, what, address));
}

/* The bucket is the truth. Its plain cause gets what the others leave, and they never get more. */
static void fill_bucket(struct line *plain, struct line *end, u64 bucket_ns)
{
	u64 named = 0, left = bucket_ns;

	for (struct line *line = plain + 1; line < end; line++)
		named += line->entry.ns;
	for (struct line *line = plain + 1; line < end; line++) {
		if (named > bucket_ns)
			line->entry.ns = mul_u64_u64_div_u64(line->entry.ns, bucket_ns, named);
		left -= line->entry.ns;
	}
	plain->entry.ns = left;
}

static void add_bucket(struct kst_list *lines, struct kst_view *view, u32 row,
		       enum kst_bucket bucket)
{
	const struct kst_list *entries = &view->entries[KST_CAUSES];
	u64 place = kst_place(row, bucket, 0);
	struct line *plain = kst_list_add(lines);
	size_t i = kst_list_first_from(entries, place);

	*plain = (struct line){ { place, kst_plain_cause(bucket) } };
	if (bucket < KST_PLAIN_BUCKETS) {
		plain->entry.count = view->plain[row][bucket].count;
		plain->entry.max_ns = view->plain[row][bucket].max_ns;
	}
	for (; i < entries->count && *(u64 *)kst_list_item(entries, i) == place; i++) {
		const struct kst_cause_entry *entry = kst_list_item(entries, i);

		if (!entry->what || entry->what == plain->entry.what)
			kst_tally_merge(KST_CAUSE_SHAPE, &plain->entry, entry);
		else if ((s64)entry->ns > 0)
			*(struct line *)kst_list_add(lines) = (struct line){ *entry };
	}
	fill_bucket(plain, kst_list_item(lines, lines->count), view->rows[row].ns[bucket]);
}

/* Rounds each thread's running sum, as the table of threads does, so that the two agree. */
static void round_lines(struct kst_list *lines)
{
	u32 row = KST_NO_ROW;
	struct line *line;
	u64 sum = 0;

	kst_list_for_each(line, lines) {
		struct kst_cause_entry *entry = &line->entry;

		if (kst_place_row(entry->place) != row)
			sum = 0;
		row = kst_place_row(entry->place);
		line->us = kst_to_us(sum + entry->ns) - kst_to_us(sum);
		sum += entry->ns;
		entry->count = max_t(s64, entry->count, 1);
		entry->max_ns = min(entry->max_ns ?: entry->ns, entry->ns);
		entry->woken_ns = min(entry->woken_ns, entry->ns);
	}
}

/* Leaves out the lines in which the word at @offset is 0. */
static int list_lines(struct kst_view *view, struct kst_list *lines, size_t offset)
{
	size_t room = view->entries[KST_CAUSES].count;

	if (!view->entries[KST_CAUSES].item_size)
		return -ENODATA;
	for (u32 row = 0; row < view->nr_rows; row++)
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			room += !!view->rows[row].ns[bucket];
	if (kst_list_init(lines, sizeof(struct line), room))
		return -ENOMEM;
	for (u32 row = 0; row < view->nr_rows; row++) {
		kst_relax(row);
		for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++)
			if (view->rows[row].ns[bucket])
				add_bucket(lines, view, row, bucket);
	}
	round_lines(lines);
	kst_list_rank(lines, offset);
	while (lines->count && !*(u64 *)(kst_list_item(lines, lines->count - 1) + offset))
		lines->count--;
	return 0;
}

static int list_us(struct kst_view *view, struct kst_list *lines)
{
	return list_lines(view, lines, offsetof(struct line, us));
}

static int list_ns(struct kst_view *view, struct kst_list *lines)
{
	return list_lines(view, lines, offsetof(struct line, entry.ns));
}

static void show_cause(struct seq_file *out, const struct kst_view *view, const struct line *line)
{
	enum kst_bucket bucket = kst_place_bucket(line->entry.place);

	seq_printf(out, " %llu %s ", kst_view_row(view, line->entry.place)->cgroup_id,
		   kst_bucket_name(bucket));
	kst_show_what(out, view, bucket, line->entry.what);
	seq_printf(out, " %llu", line->entry.count);
}

static void show_us(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;
	const struct kst_view_row *row = kst_view_row(view, line->entry.place);

	seq_printf(out, "%u %u", row->pid, row->tgid);
	show_cause(out, view, line);
	seq_printf(out, " %llu %llu %s", line->us, min(line->us, kst_to_us(line->entry.max_ns)),
		   row->comm.text);
}

static void show_ns(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct line *line = item;

	seq_printf(out, "%u", kst_place_row(line->entry.place));
	show_cause(out, view, line);
	seq_printf(out, " %llu %llu %llu", line->entry.ns, line->entry.max_ns,
		   line->entry.woken_ns);
}

const struct kst_section kst_causes_table = {
	.name = "causes",
	.needs = KST_VIEW_ROWS | BIT(KST_CAUSES),
	.columns = " pid tgid cgroup_id bucket cause object count total_us max_us comm",
	.list = list_us,
	.show = show_us,
};

const struct kst_section kst_causes_section = {
	.name = "causes",
	.needs = KST_VIEW_ROWS | BIT(KST_CAUSES),
	.columns = KST_CAUSE_COLUMNS(KST_COLUMN_NAME),
	.list = list_ns,
	.show = show_ns,
};
