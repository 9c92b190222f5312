/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A view is one reader's copy of the results, taken when it opens a table. So a
 * table is consistent however slowly it is read, and whatever happens to the
 * window meanwhile. All of this runs in process context.
 */
#ifndef KSTALL_TABLES_VIEW_H
#define KSTALL_TABLES_VIEW_H

#include <linux/seq_file.h>

#include <kstall/columns.h>

#include "base/objects.h"
#include "core/ledger.h"
#include "core/sources.h"
#include "core/timeline.h"
#include "kstack/symbols.h"
#include "ustack/user.h"

/* An array of equal items, which are made of 64-bit words. */
struct kst_list {
	void *items;
	size_t item_size;
	size_t count;
	size_t room;
	bool is_borrowed; /* from the view */
};

struct kst_view_row {
	u64 ns[KST_NR_BUCKETS];
	u64 total_ns;
	u64 cgroup_id;
	union kst_name comm; /* as tables show it */
	u32 pid;
	u32 tgid;
	u32 threads;
	bool exited;
};

struct kst_view {
	struct kst_view_row *rows; /* by id; a row that is not in use has no time */
	u32 nr_rows;
	struct kst_plain (*plain)[KST_PLAIN_ROOM]; /* by row, with the causes */
	union kst_name *names; /* by id, from 1 */
	/* Each key once. A tally that was not collected has no item_size. */
	struct kst_list entries[KST_NR_TALLIES];
	struct kst_list worst;
	struct kst_list outliers;
	struct kst_excerpt timeline;
	struct kst_list alarms; /* the frozen stall, or those of a listener */
	u64 origin; /* by the clock, of the timeline's times */
	struct kst_list readings;
	u64 lost_exits;
	struct kst_stacks *stacks;
	struct kst_objects *objects;
	struct kst_user *user;
	u32 nr_user_files; /* that a snapshot lists */
	struct kst_sources sampled;
	char *status;
	char *buffer; /* for kst_stack_text() */
};

/* What a table needs in its view: these bits, and one for each enum kst_tally_id. */
#define KST_VIEW_ROWS BIT(KST_NR_TALLIES)
#define KST_VIEW_STATUS BIT(KST_NR_TALLIES + 1)
#define KST_VIEW_WINDOW_STATUS BIT(KST_NR_TALLIES + 2)
#define KST_VIEW_EVENT_STACKS BIT(KST_NR_TALLIES + 3)
#define KST_VIEW_WORST BIT(KST_NR_TALLIES + 4)
#define KST_VIEW_OUTLIERS BIT(KST_NR_TALLIES + 5)
#define KST_VIEW_TIMELINE BIT(KST_NR_TALLIES + 6)
#define KST_VIEW_FROZEN BIT(KST_NR_TALLIES + 7)
#define KST_VIEW_FROZEN_PATH BIT(KST_NR_TALLIES + 8)
/* These two are a listener's, and have nothing of the window. */
#define KST_VIEW_EXCERPT BIT(KST_NR_TALLIES + 9)
#define KST_VIEW_TOTALS BIT(KST_NR_TALLIES + 10)

/* Lines that belong together: a whole table, or a section of the snapshot. */
struct kst_section {
	const char *name;
	unsigned long needs;
	/* Each name after a space. "*" stands for the buckets, and "*_ns" for those with a unit. */
	const char *columns;
	/*
	 * Makes an item for each line. A snapshot leaves the section out on -ENODATA.
	 * Without it, the items are the entries of the one tally in @needs.
	 */
	int (*list)(struct kst_view *view, struct kst_list *lines);
	/* Prints one line, without its newline. */
	void (*show)(struct seq_file *out, struct kst_view *view, const void *item);
};

/* list.c */
int kst_list_init(struct kst_list *list, size_t item_size, size_t room);
int kst_list_copy(struct kst_list *list, const struct kst_list *from);
int kst_list_make_room(struct kst_list *list);
void *kst_list_add(struct kst_list *list);
void *kst_list_find(const struct kst_list *list, const void *key, unsigned int words);
size_t kst_list_first_from(const struct kst_list *list, u64 word);
void kst_list_merge(struct kst_list *list, struct kst_shape shape);
void kst_list_rank(struct kst_list *list, size_t offset);
void kst_list_rank_time(struct kst_list *list, size_t offset);

static inline void *kst_list_item(const struct kst_list *list, size_t i)
{
	return list->items + i * list->item_size;
}

#define kst_list_for_each(item, list)                                                            \
	for (size_t item##_i = 0; item##_i < (list)->count &&                                    \
				  (kst_relax(item##_i), (item) = kst_list_item(list, item##_i)); \
	     item##_i++)

/* view.c */
int kst_view_take(struct kst_view *view, unsigned long needs);
void kst_view_free(struct kst_view *view);
void kst_show_stack(struct seq_file *out, struct kst_view *view, u32 id, enum kst_order order);

void kst_show_party(struct seq_file *out, struct kst_party party);

static inline const char *kst_view_label(const struct kst_view *view, u16 label)
{
	return view->stacks->labels[label].text;
}

static inline const struct kst_view_row *kst_view_row(const struct kst_view *view, u64 place)
{
	return &view->rows[kst_place_row(place)];
}

/* The name that the thread of an entry had at the time. */
static inline const union kst_name *kst_view_name(const struct kst_view *view, u64 place,
						  u64 detail)
{
	u32 id = kst_detail_name(detail);

	return id ? &view->names[id - 1] : &kst_view_row(view, place)->comm;
}

/* threads.c: each number after a space. */
void kst_show_parts_us(struct seq_file *out, const u64 *ns, unsigned int count);
void kst_show_parts_ns(struct seq_file *out, const u64 *ns, unsigned int count);

/* causes.c */
void kst_show_what(struct seq_file *out, const struct kst_view *view, enum kst_bucket bucket,
		   u64 what);

/* offcpu.c: the start of a snapshot's row. */
void kst_show_place(struct seq_file *out, u64 place);

/* stacks.c: the ids from @first on that are in use. */
int kst_list_stack_ids(struct kst_list *ids, const struct kst_depot *depot, u32 first);

/* user.c */
u64 kst_user_leaf(const struct kst_view *view, u32 id, u64 ip);
void kst_show_user(struct seq_file *out, const struct kst_view *view, u32 id, u64 leaf,
		   enum kst_order order);

/* heard.c. Under kst_mutex. They leave the view empty for a process that is no listener. */
int kst_view_excerpt(struct kst_view *view);
int kst_view_totals(struct kst_view *view);

/* These are not in the list below, since they have files of their own kind. */
extern const struct kst_section kst_frozen_table, kst_used_stacks_section;

/* census.c */
extern const struct file_operations kst_census_fops;

#define KST_TABLE(name) extern const struct kst_section kst_##name##_table;
#define KST_SECTION(name) extern const struct kst_section kst_##name##_section;
#include <tables/tables.h>

#endif
