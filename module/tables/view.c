// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/active.h"
#include "base/context.h"
#include "control/freeze.h"
#include "control/timeline.h"
#include "control/window.h"
#include "settings/status.h"
#include "view.h"

static int copy_rows(struct kst_view *view, const struct kst_rows *rows)
{
	view->rows = kst_alloc(rows->count, sizeof(*view->rows));
	if (!view->rows)
		return -ENOMEM;
	view->nr_rows = rows->count;

	for (u32 id = 0; id < rows->count; id++) {
		const struct kst_row *row = &rows->row[id];
		struct kst_view_row *copy = &view->rows[id];

		kst_relax(id);
		if (kst_row_state(row) == KST_ROW_FREE)
			continue;
		for (int i = 0; i < KST_NR_BUCKETS; i++) {
			copy->ns[i] = atomic64_read(&row->ns[i]);
			copy->total_ns += copy->ns[i];
		}
		copy->comm = kst_name_field(row->who.comm);
		copy->pid = row->who.pid;
		copy->tgid = row->tgid;
		copy->cgroup_id = row->cgroup_id;
		copy->threads = atomic_read(&row->threads);
		copy->exited = READ_ONCE(row->exited);
	}
	view->rows[KST_NO_ROW].comm = KST_NAME("[idle]");
	return 0;
}

static int copy_plain(struct kst_view *view, const struct kst_ledger *ledger)
{
	if (!view->entries[KST_CAUSES].items)
		return 0;
	view->plain = kst_alloc(ledger->rows.count, sizeof(*view->plain));
	if (!view->plain)
		return -ENOMEM;
	memcpy(view->plain, ledger->plain, ledger->rows.count * sizeof(*view->plain));
	return 0;
}

static int copy_names(struct kst_view *view, const struct kst_tally *names)
{
	if (!names->entries)
		return 0;
	view->names = kst_alloc(names->mask + 1, sizeof(*view->names));
	if (!view->names)
		return -ENOMEM;
	for (u32 slot = 0; slot <= names->mask; slot++) {
		kst_relax(slot);
		if (!kst_tally_read(names, slot, &view->names[slot]))
			view->names[slot] = KST_NAME("[lost]");
	}
	return 0;
}

static int append_tally(struct kst_list *list, const struct kst_tally *tally)
{
	size_t size = kst_shape_words(tally->shape) * sizeof(u64);

	if (!list->items && kst_list_init(list, size, atomic_read(&tally->used) + 64))
		return -ENOMEM;
	for (u32 slot = 0; atomic_read(&tally->used) && slot <= tally->mask; slot++) {
		kst_relax(slot);
		if (kst_list_make_room(list))
			return -ENOMEM;
		list->count += kst_tally_read(tally, slot, kst_list_item(list, list->count));
	}
	return 0;
}

static int append_worst(struct kst_list *list, const struct kst_worst *worst)
{
	/* The window's own and an annex's, or the two pools of outliers. */
	if (!list->items && kst_list_init(list, sizeof(struct kst_stall), 2 * KST_WORST_SLOTS))
		return -ENOMEM;
	for (unsigned int slot = 0; slot < KST_WORST_SLOTS; slot++)
		list->count += kst_worst_read(worst, slot, kst_list_item(list, list->count));
	return 0;
}

static int append_ledger(struct kst_view *view, const struct kst_ledger *ledger,
			 unsigned long needs)
{
	int err = 0;

	for (int i = 0; i < KST_NR_TALLIES && !err; i++) {
		int list = i == KST_SPILLED_LOCKS ? KST_LOCK_WAITS : i;

		if (needs & BIT(i) && ledger->tallies[i].entries)
			err = append_tally(&view->entries[list], &ledger->tallies[i]);
	}
	if (!err && needs & KST_VIEW_WORST && kst_window->ledger.worst)
		err = append_worst(&view->worst, ledger->worst);
	for (int i = 0; needs & KST_VIEW_OUTLIERS && ledger->outliers && i < KST_NR_POOLS; i++)
		err = err ?: append_worst(&view->outliers, &ledger->outliers->pools[i]);
	return err;
}

/* Who is behind a wait is booked when it ends; this adds those that have not. */
static int append_unfinished(struct kst_view *view, unsigned long needs)
{
	struct kst_ledger *annex;
	int err;

	needs &= KST_VIEW_WORST | KST_ANNEX_TALLIES;
	if (!needs || !kst_open_ledger())
		return 0;

	annex = kst_alloc(1, sizeof(*annex));
	if (!annex)
		return -ENOMEM;
	err = kst_ledger_init_annex(annex, kst_open_ledger(), needs);
	if (!err) {
		kst_window_peek(annex);
		err = append_ledger(view, annex, needs);
	}
	kst_ledger_destroy_annex(annex);
	kst_free(annex);
	return err;
}

/* Time that found no room in the tally of waits goes under the stack [lost]. */
static int add_unsorted(struct kst_list *waits, const struct kst_rows *rows)
{
	for (u32 id = 0; id < rows->count; id++) {
		kst_relax(id);
		for (int i = 0; i < KST_NR_REASONS; i++) {
			u64 ns = atomic64_read(&rows->row[id].unsorted_ns[i]);
			u64 place = kst_place(id, KST_FIRST_REASON + i, KST_STACK_LOST);

			if (!ns)
				continue;
			if (kst_list_make_room(waits))
				return -ENOMEM;
			*(struct kst_wait_entry *)kst_list_add(waits) =
				(struct kst_wait_entry){ place, .ns = ns };
		}
	}
	return 0;
}

/* So do samples, whose thread is then not known either. */
static int add_lost_samples(struct kst_list *samples, const struct kst_ledger *ledger)
{
	BUILD_BUG_ON(KST_SAMPLE_IDLE_ROW != KST_NO_ROW || KST_SAMPLE_LOST_ROW != KST_LOST_ROW);

	for (int i = 0; i < KST_MAX_EVENTS; i++) {
		struct kst_sample_entry lost = {
			.place = kst_place(KST_LOST_ROW, KST_UNKNOWN, KST_STACK_LOST),
			.kind = kst_sample_kind(i, KST_IN_KERNEL, KST_IRQS_ON),
			.weight = atomic64_read(&ledger->lost_samples[i].weight),
			.count = atomic64_read(&ledger->lost_samples[i].count),
		};

		if (!lost.weight)
			continue;
		if (kst_list_make_room(samples))
			return -ENOMEM;
		*(struct kst_sample_entry *)kst_list_add(samples) = lost;
	}
	return 0;
}

static int copy_window(struct kst_view *view, unsigned long needs, struct kst_shape *shapes)
{
	const struct kst_ledger *ledger = &kst_window->ledger;
	int err;

	if (needs & BIT(KST_LOCK_WAITS))
		needs |= BIT(KST_SPILLED_LOCKS);
	for (int i = 0; i < KST_NR_TALLIES; i++)
		shapes[i] = ledger->tallies[i].shape;
	view->stacks = kst_stacks_get(kst_window->stacks);
	view->user = kst_user_get(kst_window->user);

	view->objects = kst_objects_get(kst_window->objects);
	kst_window_flush();
	/* In this order a wait that ends meanwhile is left out, not counted twice. */
	err = append_ledger(view, ledger, needs) ?: append_unfinished(view, needs);
	if (!err && view->entries[KST_WAITS].items)
		err = add_unsorted(&view->entries[KST_WAITS], &ledger->rows);
	if (!err && view->entries[KST_SAMPLES].items) {
		view->sampled = *kst_window_sampled();
		err = add_lost_samples(&view->entries[KST_SAMPLES], ledger);
	}
	if (!err && needs & KST_VIEW_TIMELINE && ledger->timeline)
		err = kst_excerpt_take(&view->timeline, ledger->timeline, KST_WHOLE_TIMELINE);
	/* After the tallies, so that every entry's row and name are there. */
	return err					?:
		       copy_plain(view, ledger)		?:
		       copy_names(view, &ledger->names) ?:
							  copy_rows(view, &ledger->rows);
}

/* After the timeline, if the view has all of that. */
static int copy_frozen(struct kst_view *view, unsigned long needs)
{
	const struct kst_timeline *timeline = kst_frozen_timeline();
	const struct kst_alarm *stall = timeline ? &timeline->stall : NULL;

	if (!stall)
		return 0;
	if (kst_list_init(&view->alarms, sizeof(*stall), 1))
		return -ENOMEM;
	*(struct kst_alarm *)kst_list_add(&view->alarms) = *stall;
	view->origin = timeline->origin;
	view->stacks = view->stacks ?: kst_stacks_get(kst_window->stacks);
	view->objects = view->objects ?: kst_objects_get(kst_window->objects);
	if (!(needs & KST_VIEW_FROZEN_PATH) || !stall->ns)
		return 0;
	return kst_excerpt_take(&view->timeline, timeline,
				(struct kst_sieve){ stall->from - view->origin,
						    stall->from - view->origin + stall->ns, 0,
						    SIZE_MAX });
}

/* A view reads stacks only as it shows them. */
static void pin_depots(struct kst_view *view, int pins)
{
	/* Its reads of them come before a sweep's writes. */
	smp_mb();
	if (view->stacks)
		atomic_add(pins, &view->stacks->depot.pins);
	if (view->user)
		atomic_add(pins, &view->user->depot.pins);
}

static int copy_results(struct kst_view *view, unsigned long needs, struct kst_shape *shapes)
{
	int err = 0;

	kst_freeze_settle();
	if (needs & KST_VIEW_EXCERPT)
		err = kst_view_excerpt(view);
	else if (needs & KST_VIEW_TOTALS)
		err = kst_view_totals(view);
	else if (needs & KST_VIEW_EVENT_STACKS)
		view->stacks = kst_stacks_get_latest();
	else if (needs & KST_VIEW_ROWS && kst_window)
		err = copy_window(view, needs, shapes);
	if (!err && needs & KST_VIEW_FROZEN && !(needs & KST_VIEW_EXCERPT))
		err = copy_frozen(view, needs);
	pin_depots(view, 1);

	if (err || view->status || !(needs & (KST_VIEW_STATUS | KST_VIEW_WINDOW_STATUS)))
		return err;
	view->status = needs & KST_VIEW_STATUS ? kst_status_now() : kst_status_of_window();
	return view->status ? 0 : -ENOMEM;
}

/* Drops the entries of rows with no time, which no table lists. Lost samples need no row. */
static void drop_orphans(struct kst_view *view, struct kst_list *list)
{
	size_t kept = 0;
	u64 *entry;

	kst_list_for_each(entry, list)
		if (kst_place_row(entry[0]) == KST_NO_ROW ||
		    kst_place_bucket(entry[0]) == KST_UNKNOWN ||
		    kst_view_row(view, entry[0])->total_ns)
			memmove(kst_list_item(list, kept++), entry, list->item_size);
	list->count = kept;
}

/* Fills in a zeroed @view. Free it even on failure. */
int kst_view_take(struct kst_view *view, unsigned long needs)
{
	struct kst_shape shapes[KST_NR_TALLIES] = {};
	int err;

	view->buffer = kvmalloc(KST_STACK_TEXT_LEN, GFP_KERNEL);
	if (!view->buffer)
		return -ENOMEM;
	if (mutex_lock_killable(&kst_mutex))
		return -EINTR;
	err = copy_results(view, needs, shapes);
	mutex_unlock(&kst_mutex);

	if (view->timeline.records)
		kst_excerpt_tidy(&view->timeline);
	for (int i = 0; i < KST_NR_TALLIES && !err; i++) {
		drop_orphans(view, &view->entries[i]);
		kst_list_merge(&view->entries[i], shapes[i]);
	}
	return err;
}

void kst_view_free(struct kst_view *view)
{
	for (int i = 0; i < KST_NR_TALLIES; i++)
		kst_free(view->entries[i].items);
	kst_free(view->worst.items);
	kst_free(view->outliers.items);
	kst_free(view->timeline.records);
	kst_free(view->alarms.items);
	kst_free(view->readings.items);
	kst_free(view->rows);
	kst_free(view->plain);
	kst_free(view->names);
	kst_objects_put(view->objects);
	pin_depots(view, -1);
	kst_stacks_put(view->stacks);
	kst_user_put(view->user);
	kfree(view->status);
	kvfree(view->buffer);
}

void kst_show_stack(struct seq_file *out, struct kst_view *view, u32 id, enum kst_order order)
{
	seq_puts(out, kst_stack_text(view->stacks, id, order, view->buffer));
}

/* A space, the pid, a space and the name. */
void kst_show_party(struct seq_file *out, struct kst_party party)
{
	seq_printf(out, " %u %s", (u32)party.pid, kst_name_field(party.comm).text);
}
