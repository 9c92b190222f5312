// SPDX-License-Identifier: GPL-2.0
#include "recording/culprits.h"

#include <string.h>

#include "recording/rows.h"
#include "recording/user.h"

static const struct column wake_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct wake, wait.row) },
	{ "stack_id", COLUMN_U64, offsetof(struct wake, wait.stack_id) },
	{ "reason", COLUMN_TEXT, offsetof(struct wake, wait.reason_name) },
	{ "count", COLUMN_U64, offsetof(struct wake, wait.count) },
	{ "total_ns", COLUMN_U64, offsetof(struct wake, wait.total_ns) },
	{ "waker_pid", COLUMN_U64, offsetof(struct wake, waker.pid) },
	{ "waker_comm", COLUMN_TEXT, offsetof(struct wake, waker.comm) },
	{ "waker_stack_id", COLUMN_U64, offsetof(struct wake, waker_stack_id) },
	{ "user_stack_id", COLUMN_U64_OR_0, offsetof(struct wake, wait.user_stack_id) },
	{ "waker_user_stack_id", COLUMN_U64_OR_0, offsetof(struct wake, waker_user_stack_id) },
	{},
};

static const struct column preemption_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct preemption, waited.row) },
	{ "total_ns", COLUMN_U64, offsetof(struct preemption, waited.total_ns) },
	{ "by_pid", COLUMN_U64, offsetof(struct preemption, by.pid) },
	{ "by_comm", COLUMN_TEXT, offsetof(struct preemption, by.comm) },
	{ "estimated_ns", COLUMN_U64, offsetof(struct preemption, estimated_ns) },
	{},
};

static const struct column lock_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct lock_wait, waited.row) },
	{ "total_ns", COLUMN_U64, offsetof(struct lock_wait, waited.total_ns) },
	{ "type", COLUMN_TEXT, offsetof(struct lock_wait, type) },
	{ "addr", COLUMN_TEXT, offsetof(struct lock_wait, addr) },
	{ "name", COLUMN_TEXT, offsetof(struct lock_wait, name) },
	{ "caller", COLUMN_TEXT, offsetof(struct lock_wait, caller) },
	{ "count", COLUMN_U64, offsetof(struct lock_wait, count) },
	{ "max_ns", COLUMN_U64, offsetof(struct lock_wait, max_ns) },
	{ "max_waiters", COLUMN_U64, offsetof(struct lock_wait, max_waiters) },
	{},
};

static const struct column futex_columns[] = {
	{ "row", COLUMN_U64, offsetof(struct futex_wait, waited.row) },
	{ "total_ns", COLUMN_U64, offsetof(struct futex_wait, waited.total_ns) },
	{ "addr", COLUMN_TEXT, offsetof(struct futex_wait, addr) },
	{ "waker_pid", COLUMN_U64, offsetof(struct futex_wait, waker.pid) },
	{ "waker_comm", COLUMN_TEXT, offsetof(struct futex_wait, waker.comm) },
	{ "count", COLUMN_U64, offsetof(struct futex_wait, count) },
	{ "max_ns", COLUMN_U64, offsetof(struct futex_wait, max_ns) },
	{},
};

static const struct column holding_columns[] = {
	{ "addr", COLUMN_TEXT, offsetof(struct holding, addr) },
	{ "holder_pid", COLUMN_U64, offsetof(struct holding, holder.pid) },
	{ "holder_comm", COLUMN_TEXT, offsetof(struct holding, holder.comm) },
	{ "total_ns", COLUMN_U64, offsetof(struct holding, total_ns) },
	{ "stack_id", COLUMN_U64, offsetof(struct holding, stack_id) },
	{},
};

static const struct column stall_columns[] = {
	{ "total_ns", COLUMN_U64, offsetof(struct stall, total_ns) },
	{ "start_ns", COLUMN_U64, offsetof(struct stall, start_ns) },
	{ "pid", COLUMN_U64, offsetof(struct stall, thread.pid) },
	{ "comm", COLUMN_TEXT, offsetof(struct stall, thread.comm) },
	{ "tgid", COLUMN_U64, offsetof(struct stall, tgid) },
	{ "reason", COLUMN_TEXT, offsetof(struct stall, reason) },
	{ "unfinished", COLUMN_U64, offsetof(struct stall, unfinished) },
	{ "waker_pid", COLUMN_U64, offsetof(struct stall, waker.pid) },
	{ "waker_comm", COLUMN_TEXT, offsetof(struct stall, waker.comm) },
	{ "holder_pid", COLUMN_U64, offsetof(struct stall, holder.pid) },
	{ "holder_comm", COLUMN_TEXT, offsetof(struct stall, holder.comm) },
	{ "holder_state", COLUMN_TEXT, offsetof(struct stall, holder_state) },
	{ "lock", COLUMN_TEXT, offsetof(struct stall, lock) },
	{ "stack_id", COLUMN_U64, offsetof(struct stall, stack_id) },
	{},
};

bool party_is_interrupt(const struct party *party)
{
	return !party->pid &&
	       (!g_strcmp0(party->comm, "[irq]") || !g_strcmp0(party->comm, "[softirq]"));
}

static bool read_wakes(struct recording *recording, GArray *wakes, GError **error)
{
	struct wake *wake;
	u64 all_ns = 0;

	if (!snapshot_read(recording->snapshot, "wakes", wake_columns, wakes, error))
		return false;
	for_each_row(wake, wakes) {
		if (!link_wait(recording, &wake->wait, error) ||
		    !add_time(&all_ns, wake->wait.total_ns, error))
			return false;
		wake->waker_stack = link_stack(recording, wake->waker_stack_id, "a waker", error);
		if (!wake->waker_stack || !link_user_stack(recording, wake->waker_user_stack_id,
							   &wake->waker_user, error))
			return false;
	}
	return true;
}

/* For @rows that start with a struct waited. */
static bool read_waited(struct recording *recording, const char *section,
			const struct column *columns, GArray *rows, GError **error)
{
	size_t size = g_array_get_element_size(rows);
	u64 all_ns = 0;

	if (!snapshot_read(recording->snapshot, section, columns, rows, error))
		return false;
	for (guint i = 0; i < rows->len; i++) {
		struct waited *waited = (void *)(rows->data + i * size);

		if (!add_time(&all_ns, waited->total_ns, error))
			return false;
		if (!waited->row)
			continue;
		waited->thread = link_thread(recording, waited->row, "a wait", error);
		if (!waited->thread)
			return false;
	}
	return true;
}

static bool read_holdings(struct recording *recording, GArray *holdings, GError **error)
{
	u64 all_ns = 0, all_buckets_ns = 0;
	struct holding *holding;

	if (!read_with_buckets(recording->snapshot, "holders", holding_columns,
			       offsetof(struct holding, bucket_ns), holdings, error))
		return false;
	for_each_row(holding, holdings) {
		if (!add_time(&all_ns, holding->total_ns, error))
			return false;
		for (int i = 0; i < KST_NR_BUCKETS; i++)
			if (!add_time(&all_buckets_ns, holding->bucket_ns[i], error))
				return false;
		if (!holding->stack_id)
			continue;
		holding->stack = link_stack(recording, holding->stack_id, "a holder", error);
		if (!holding->stack)
			return false;
	}
	return true;
}

static int longer_stall_first(const void *a, const void *b)
{
	const struct stall *left = a, *right = b;

	return larger_first(left->total_ns, right->total_ns);
}

static bool read_stalls(struct recording *recording, GArray *stalls, GError **error)
{
	struct stall *stall;

	if (!snapshot_read(recording->snapshot, "worst", stall_columns, stalls, error))
		return false;
	for_each_row(stall, stalls) {
		stall->stack = link_stack(recording, stall->stack_id, "a stall", error);
		if (!stall->stack)
			return false;
		if (!stall->waker.pid && !party_is_interrupt(&stall->waker))
			stall->waker.comm = NULL;
		if (!stall->holder.pid)
			stall->holder.comm = NULL;
		if (!strcmp(stall->lock, "-"))
			stall->lock = NULL;
	}
	g_array_sort(stalls, longer_stall_first);
	return true;
}

bool culprits_read(struct recording *recording, GError **error)
{
	struct culprits *all = recording->culprits;

	return read_wakes(recording, all->wakes, error) &&
	       read_waited(recording, "preemptors", preemption_columns, all->preemptions, error) &&
	       read_waited(recording, "locks", lock_columns, all->lock_waits, error) &&
	       read_waited(recording, "futexes", futex_columns, all->futex_waits, error) &&
	       read_holdings(recording, all->holdings, error) &&
	       read_stalls(recording, all->stalls, error);
}

struct culprits *culprits_new(void)
{
	struct culprits *culprits = g_new(struct culprits, 1);

	culprits->wakes = g_array_new(false, false, sizeof(struct wake));
	culprits->preemptions = g_array_new(false, false, sizeof(struct preemption));
	culprits->lock_waits = g_array_new(false, false, sizeof(struct lock_wait));
	culprits->futex_waits = g_array_new(false, false, sizeof(struct futex_wait));
	culprits->holdings = g_array_new(false, false, sizeof(struct holding));
	culprits->stalls = g_array_new(false, false, sizeof(struct stall));
	return culprits;
}

void culprits_free(struct culprits *culprits)
{
	g_array_unref(culprits->wakes);
	g_array_unref(culprits->preemptions);
	g_array_unref(culprits->lock_waits);
	g_array_unref(culprits->futex_waits);
	g_array_unref(culprits->holdings);
	g_array_unref(culprits->stalls);
	g_free(culprits);
}
