// SPDX-License-Identifier: GPL-2.0
/* Who had the locks and the other ends that threads waited for, and who dirtied pages. */
#include "base/clock.h"
#include "view.h"

/* Adds a line for the part of a cause's time that its known owners leave. */
static void add_unknown(struct kst_list *lines, const struct kst_list *owners,
			const struct kst_cause_entry *cause)
{
	struct kst_owner_entry rest = { cause->place, cause->what, .owner.comm.text = "unknown",
					.ns = max_t(s64, cause->ns, 0) };

	for (size_t i = kst_list_first_from(owners, cause->place); i < owners->count; i++) {
		const struct kst_owner_entry *known = kst_list_item(owners, i);

		if (known->place != cause->place)
			break;
		if (known->what == cause->what)
			rest.ns -= min(rest.ns, known->ns);
	}
	*(struct kst_owner_entry *)kst_list_add(lines) = rest;
}

static int list_owners(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *owners = &view->entries[KST_OWNERS];
	const struct kst_list *causes = &view->entries[KST_CAUSES];
	const struct kst_cause_entry *cause;

	if (!owners->item_size)
		return -ENODATA;
	if (kst_list_init(lines, owners->item_size, owners->count + causes->count))
		return -ENOMEM;
	lines->count = owners->count;
	memcpy(lines->items, owners->items, owners->count * owners->item_size);
	kst_list_for_each(cause, causes)
		if (kst_cause_has_owner(kst_why_cause(cause->what)))
			add_unknown(lines, owners, cause);
	kst_list_rank_time(lines, offsetof(struct kst_owner_entry, ns));
	return 0;
}

static void show_owner(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_owner_entry *entry = item;
	const struct kst_view_row *row = kst_view_row(view, entry->place);

	seq_printf(out, "%u %u ", row->pid, row->tgid);
	kst_show_what(out, view, KST_UNKNOWN, entry->what);
	kst_show_party(out, entry->owner);
	seq_printf(out, " %llu %llu %llu %s", entry->count, kst_to_us(entry->ns),
		   kst_to_us(entry->max_ns), row->comm.text);
}

const struct kst_section kst_owners_table = {
	.name = "owners",
	.needs = KST_VIEW_ROWS | BIT(KST_OWNERS) | BIT(KST_CAUSES),
	.columns = " pid tgid cause object owner_pid owner_comm count total_us max_us comm",
	.list = list_owners,
	.show = show_owner,
};

static void show_owner_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_owner_entry *entry = item;

	seq_printf(out, "%u ", kst_place_row(entry->place));
	kst_show_what(out, view, KST_UNKNOWN, entry->what);
	kst_show_party(out, entry->owner);
	seq_printf(out, " %llu %llu %llu %s", entry->count, entry->ns, entry->max_ns,
		   kst_cause_has_address(kst_why_cause(entry->what)) ?
			   kst_object_text(view->objects, entry->what, view->buffer) :
			   "-");
}

const struct kst_section kst_owners_section = {
	.name = "owners",
	.needs = KST_VIEW_ROWS | BIT(KST_OWNERS),
	.columns = KST_OWNER_COLUMNS(KST_COLUMN_NAME),
	.show = show_owner_entry,
};

static int list_dirtiers(struct kst_view *view, struct kst_list *lines)
{
	int err = kst_list_copy(lines, &view->entries[KST_DIRTIERS]);

	kst_list_rank(lines, offsetof(struct kst_dirtier_entry, bytes));
	return err;
}

static void show_dirtier(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_dirtier_entry *entry = item;

	seq_printf(out, "%llu %s", entry->bytes, view->objects->text[kst_why_object(entry->what)]);
	kst_show_party(out, entry->writer);
}

#define DIRTIERS                                                                        \
	{                                                                               \
		.name = "dirtiers", .needs = KST_VIEW_ROWS | BIT(KST_DIRTIERS),         \
		.columns = KST_DIRTIER_COLUMNS(KST_COLUMN_NAME), .list = list_dirtiers, \
		.show = show_dirtier,                                                   \
	}

const struct kst_section kst_dirtiers_table = DIRTIERS;
const struct kst_section kst_dirtiers_section = DIRTIERS;
