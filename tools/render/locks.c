// SPDX-License-Identifier: GPL-2.0
/* The locks view: each kernel lock with its callers and holders, then the futexes. */
#include <stdio.h>
#include <string.h>

#include "analysis/contention.h"
#include "analysis/gaps.h"
#include "analysis/outline.h"
#include "render/party.h"
#include "util/table.h"
#include "util/units.h"
#include "render/views.h"
#include "util/message.h"

/* Less than this part of a holder's time is not worth naming its bucket. */
#define MINOR_STATE 20

static const struct stack *blocked_at(const struct holder *holder)
{
	const struct holding *largest = NULL;

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		const struct holding *holding = holder->blocked[bucket];

		if (holding && (!largest || holding->total_ns > largest->total_ns))
			largest = holding;
	}
	return largest ? largest->stack : NULL;
}

static void add_waiting(struct table *table, const struct waiting *waiting)
{
	table_add_all(table, format_duration(waiting->ns).text, format_count(waiting->count).text,
		      format_duration(waiting->max_ns).text);
}

static void add_holder(struct table *table, const struct holder *holder)
{
	const struct stack *stack = blocked_at(holder);
	GString *states = g_string_new(NULL);
	u64 left_ns[KST_NR_BUCKETS];
	enum kst_bucket bucket;

	memcpy(left_ns, holder->bucket_ns, sizeof(left_ns));
	while ((bucket = largest_bucket(left_ns)) != KST_UNKNOWN &&
	       left_ns[bucket] >= holder->ns / MINOR_STATE) {
		g_string_append_printf(states, "%s%s %s", states->len ? ", " : ": ",
				       kst_bucket_name(bucket),
				       format_share(left_ns[bucket], holder->ns).text);
		left_ns[bucket] = 0;
	}
	if (stack) {
		char *place = stack_place(stack->frames);

		g_string_append_printf(states, " (%s)", place);
		g_free(place);
	}
	table_add_all(table, format_duration(holder->ns).text, "", "", "");
	table_addf(table, "  held by %s%s", format_party(holder->party).text, states->str);
	g_string_free(states, true);
}

static void add_lock(struct table *table, const struct lock *lock)
{
	const struct caller *caller;
	const struct holder *holder;

	add_waiting(table, &lock->waiting);
	table_addf(table, "%llu", lock->waiting.max_waiters);
	table_addf(table, "%s %s at %s", lock->largest->type, lock->largest->name,
		   lock->largest->addr);
	for_each_entry(caller, lock->callers) {
		add_waiting(table, &caller->waiting);
		table_addf(table, "%llu", caller->waiting.max_waiters);
		table_addf(table, "  wanted in %s", caller->name);
	}
	for_each_entry(holder, lock->holders)
		add_holder(table, holder);
	if (lock->unknown_ns)
		table_add_all(table, format_duration(lock->unknown_ns).text, "", "", "",
			      "  holder unknown");
}

static void print_locks(const GPtrArray *locks)
{
	struct table *table = table_new("rrrrl");
	const struct lock *lock;

	table_add_all(table, "total", "waits", "longest", "queue", "lock");
	for_each_entry(lock, locks) {
		if (lock != locks->pdata[0])
			table_add_all(table, "", "", "", "", "");
		add_lock(table, lock);
	}
	table_print(table, 0);
}

/* The process, under the name of the thread that waited the most. */
static struct party process_of(const struct futex *futex)
{
	const struct thread *thread = futex->largest->waited.thread;

	return thread ? (struct party){ thread->tgid, thread->comm } :
			(struct party){ 0, "[lost]" };
}

static void print_futexes(const GPtrArray *futexes)
{
	struct table *table = table_new("rrrrlll");
	const struct futex *futex;

	table_add_all(table, "total", "waits", "longest", "tgid", "futex", "waiter", "waker");
	for_each_entry(futex, futexes) {
		add_waiting(table, &futex->waiting);
		table_addf(table, "%llu", process_of(futex).pid);
		table_add_all(table, futex->largest->addr, process_of(futex).comm,
			      format_party(futex->largest->waker).text);
	}
	table_print(table, 0);
}

static void note_gaps(const struct status *status)
{
	static const char *const keys[] = { "missing_locks", "missing_spinlocks",
					    "missing_lock_names" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (status_get(status, keys[i]))
			note("%s: %s", keys[i], status_get(status, keys[i]));
	note_losses(status);
}

void locks_print(const struct recording *recording)
{
	GPtrArray *futexes = rank_futexes(recording);
	GPtrArray *locks = rank_locks(recording);

	if (locks->len)
		print_locks(locks);
	else
		puts("No wait for a kernel lock was seen.");
	putchar('\n');
	if (futexes->len)
		print_futexes(futexes);
	else
		puts("No wait for a futex was seen.");
	g_ptr_array_unref(locks);
	g_ptr_array_unref(futexes);
	note_gaps(recording->status);
}

static struct json_object *append_waiting(struct json_object *array, const struct waiting *waiting)
{
	struct json_object *object = json_append_object(array);

	json_set_u64(object, "count", waiting->count);
	json_set_u64(object, "total_ns", waiting->ns);
	json_set_u64(object, "max_ns", waiting->max_ns);
	return object;
}

static void append_holder(struct json_object *array, const struct holder *holder)
{
	struct json_object *object = json_append_object(array);
	const struct stack *stack = blocked_at(holder);

	json_set_u64(object, "pid", holder->party.pid);
	json_set_string(object, "comm", holder->party.comm);
	json_set_u64(object, "total_ns", holder->ns);
	json_set_buckets(object, holder->bucket_ns);
	json_set_string(object, "blocked_at", stack ? stack->frames : NULL);
}

static void append_lock(struct json_object *array, const struct lock *lock)
{
	struct json_object *object = append_waiting(array, &lock->waiting);
	const struct caller *caller;
	const struct holder *holder;

	json_set_u64(object, "max_waiters", lock->waiting.max_waiters);
	json_set_string(object, "type", lock->largest->type);
	json_set_string(object, "addr", lock->largest->addr);
	json_set_string(object, "name", lock->largest->name);
	json_set_u64(object, "unknown_holder_ns", lock->unknown_ns);

	array = json_set_array(object, "callers");
	for_each_entry(caller, lock->callers) {
		struct json_object *entry = append_waiting(array, &caller->waiting);

		json_set_u64(entry, "max_waiters", caller->waiting.max_waiters);
		json_set_string(entry, "caller", caller->name);
	}
	array = json_set_array(object, "holders");
	for_each_entry(holder, lock->holders)
		append_holder(array, holder);
}

static void append_futex(struct json_object *array, const struct futex *futex)
{
	struct json_object *object = append_waiting(array, &futex->waiting);
	struct party waker = futex->largest->waker;

	if (!waker.pid && !party_is_interrupt(&waker))
		waker.comm = NULL;
	json_set_u64(object, "tgid", process_of(futex).pid);
	json_set_string(object, "comm", process_of(futex).comm);
	json_set_string(object, "addr", futex->largest->addr);
	json_set_party(object, "waker", waker);
}

void locks_print_json(const struct recording *recording)
{
	struct json_object *document = json_object_new_object();
	struct json_object *array = json_set_array(document, "locks");
	GPtrArray *futexes = rank_futexes(recording);
	GPtrArray *locks = rank_locks(recording);
	const struct futex *futex;
	const struct lock *lock;

	for_each_entry(lock, locks)
		append_lock(array, lock);
	array = json_set_array(document, "futexes");
	for_each_entry(futex, futexes)
		append_futex(array, futex);
	json_print(document);
	g_ptr_array_unref(locks);
	g_ptr_array_unref(futexes);
	note_gaps(recording->status);
}
