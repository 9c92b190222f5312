// SPDX-License-Identifier: GPL-2.0
/* Contended locks, and their holders. */
#include <linux/jhash.h>

#include "base/clock.h"
#include "core/locks.h"
#include "view.h"

struct lock_line {
	u64 addr;
	u64 caller_hash; /* two calls from one function share a line */
	u64 ns;
	u64 count;
	u64 max_ns;
	u64 max_waiters;
	union kst_lock_names names;
};

#define LOCK_LINE_SHAPE ((struct kst_shape){ .keys = 2, .sums = 2, .maxima = 3 })

/* A line for each lock and caller, or with @by_caller false for each lock, by address. */
static int sum_locks(struct kst_view *view, struct kst_list *lines, bool by_caller)
{
	const struct kst_list *waits = &view->entries[KST_LOCK_WAITS];
	const struct kst_lock_entry *wait;

	if (kst_list_init(lines, sizeof(struct lock_line), waits->count))
		return -ENOMEM;
	kst_list_for_each(wait, waits) {
		const char *caller = kst_view_label(view, wait->names.caller);
		u64 hash = (u64)jhash(caller, KST_LABEL_LEN, 0) << 8 | wait->names.type;

		*(struct lock_line *)kst_list_add(lines) = (struct lock_line){
			.addr = wait->addr,
			.caller_hash = by_caller || !wait->addr ? hash : 0,
			.ns = wait->ns,
			.count = wait->count,
			.max_ns = wait->max_ns,
			.max_waiters = wait->max_waiters,
			.names = wait->names,
		};
	}
	kst_list_merge(lines, LOCK_LINE_SHAPE);
	return 0;
}

static int list_locks(struct kst_view *view, struct kst_list *lines)
{
	int err = sum_locks(view, lines, true);

	kst_list_rank(lines, offsetof(struct lock_line, ns));
	return err;
}

static void show_identity(struct seq_file *out, struct kst_view *view, u64 addr,
			  union kst_lock_names names)
{
	seq_printf(out, " %s 0x%llx %s", kst_lock_type_name(names.type), addr,
		   kst_view_label(view, names.name));
}

static void show_lock(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct lock_line *line = item;

	seq_printf(out, "%llu %llu %llu %llu", line->count, kst_to_us(line->ns),
		   kst_to_us(line->max_ns), line->max_waiters);
	show_identity(out, view, line->addr, line->names);
	seq_printf(out, " %s", kst_view_label(view, line->names.caller));
}

const struct kst_section kst_locks_table = {
	.name = "locks",
	.needs = KST_VIEW_ROWS | BIT(KST_LOCK_WAITS),
	.columns = " count total_us max_us max_waiters type addr name caller",
	.list = list_locks,
	.show = show_lock,
};

static void show_lock_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_lock_entry *wait = item;

	seq_printf(out, "%u", kst_place_row(wait->place));
	show_identity(out, view, wait->addr, wait->names);
	seq_printf(out, " %s %llu %llu %llu %llu", kst_view_label(view, wait->names.caller),
		   wait->count, wait->ns, wait->max_ns, wait->max_waiters);
}

const struct kst_section kst_locks_section = {
	.name = "locks",
	.needs = KST_VIEW_ROWS | BIT(KST_LOCK_WAITS),
	.columns = KST_LOCK_COLUMNS(KST_COLUMN_NAME),
	.show = show_lock_entry,
};

struct holder_line {
	u64 addr;
	struct kst_party holder;
	u64 total_ns;
	u64 ns[KST_NR_BUCKETS + 1];
	u64 blocked_at; /* the time blocked in us, above the id of the stack */
	union kst_lock_names names;
};

#define HOLDER_LINE_SHAPE ((struct kst_shape){ .keys = 4, .sums = KST_NR_BUCKETS + 2, .maxima = 2 })

static u64 sum_from(const u64 *ns, int first, int end)
{
	u64 sum = 0;

	for (int i = first; i < end; i++)
		sum += ns[i];
	return sum;
}

/* Takes the holder's time from its lock's, which leaves the part with no known holder. */
static void add_holder(struct kst_list *lines, struct lock_line *lock,
		       const struct kst_holder_entry *entry)
{
	struct holder_line *line = kst_list_add(lines);

	*line = (struct holder_line){
		.addr = entry->addr,
		.holder = entry->holder,
		.total_ns = sum_from(entry->ns, 0, ARRAY_SIZE(entry->ns)),
		.names = lock->names,
	};
	memcpy(line->ns, entry->ns, sizeof(entry->ns));
	if (kst_place_stack(entry->place))
		line->blocked_at = kst_to_us(sum_from(entry->ns, KST_FIRST_BLOCKED, KST_NR_BUCKETS))
					   << KST_ID_BITS |
				   kst_place_stack(entry->place);
	lock->ns -= min(lock->ns, line->total_ns);
}

static int list_holders(struct kst_view *view, struct kst_list *lines)
{
	const struct kst_list *holders = &view->entries[KST_HOLDERS];
	const struct kst_holder_entry *entry;
	struct lock_line *lock;
	struct kst_list locks;

	if (sum_locks(view, &locks, false) ||
	    kst_list_init(lines, sizeof(struct holder_line), holders->count + locks.count)) {
		kst_free(locks.items);
		return -ENOMEM;
	}

	kst_list_for_each(entry, holders) {
		lock = kst_list_find(&locks, &entry->addr, 1);
		if (lock)
			add_holder(lines, lock, entry);
	}
	kst_list_merge(lines, HOLDER_LINE_SHAPE);
	kst_list_for_each(lock, &locks) {
		*(struct holder_line *)kst_list_add(lines) = (struct holder_line){
			.addr = lock->addr,
			.holder.comm.text = "unknown",
			.total_ns = lock->ns,
			.ns[KST_UNKNOWN] = lock->ns,
			.names = lock->names,
		};
	}
	kst_free(locks.items);
	kst_list_rank_time(lines, offsetof(struct holder_line, total_ns));
	return 0;
}

static void show_holder(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct holder_line *line = item;

	seq_printf(out, "%llu", kst_to_us(line->total_ns));
	kst_show_parts_us(out, line->ns, ARRAY_SIZE(line->ns));
	show_identity(out, view, line->addr, line->names);
	kst_show_party(out, line->holder);
	seq_putc(out, ' ');
	if (line->blocked_at)
		kst_show_stack(out, view, line->blocked_at & KST_ID_MASK, KST_ROOT_FIRST);
	else
		seq_putc(out, '-');
}

const struct kst_section kst_holders_table = {
	.name = "holders",
	.needs = KST_VIEW_ROWS | BIT(KST_LOCK_WAITS) | BIT(KST_HOLDERS),
	.columns = " total_us * unknown type addr name holder_pid holder_comm blocked_at",
	.list = list_holders,
	.show = show_holder,
};

static void show_holder_entry(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_holder_entry *entry = item;

	seq_printf(out, "0x%llx", entry->addr);
	kst_show_party(out, entry->holder);
	seq_printf(out, " %u %llu", kst_place_stack(entry->place),
		   sum_from(entry->ns, 0, ARRAY_SIZE(entry->ns)));
	kst_show_parts_ns(out, entry->ns, KST_NR_BUCKETS);
}

const struct kst_section kst_holders_section = {
	.name = "holders",
	.needs = KST_VIEW_ROWS | BIT(KST_HOLDERS),
	.columns = KST_HOLDER_COLUMNS(KST_COLUMN_NAME),
	.show = show_holder_entry,
};
