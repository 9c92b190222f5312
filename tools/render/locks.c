// SPDX-License-Identifier: GPL-2.0
/* The locks view: each kernel lock with its callers and holders, then the futexes. */
#include "render/views.h"

/* Less than this part of a holder's time is not worth naming its bucket. */
#define MINOR_STATE 20

/* The frames, or NULL. */
static const char *blocked_at(const struct holder *holder)
{
	const struct holding *largest = NULL;

	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		const struct holding *holding = holder->blocked[bucket];

		if (holding && (!largest || holding->total_ns > largest->total_ns))
			largest = holding;
	}
	return largest ? largest->stack->frames : NULL;
}

/* The process, under the name of the thread that waited the most. */
static struct party process_of(const struct futex *futex)
{
	const struct thread *thread = futex->largest->thread;

	return thread ? (struct party){ thread->tgid, thread->comm } :
			(struct party){ 0, "[lost]" };
}

static void add_waiting(struct table *table, const struct waiting *waiting, u64 last)
{
	table_add(table, "%s\t%s\t%s\t%llu", format_duration(waiting->ns).text,
		  format_count(waiting->waits.count).text,
		  format_duration(waiting->waits.max_ns).text, last);
}

static void add_holder(struct table *table, const struct holder *holder)
{
	g_autoptr(GString) states = g_string_new(NULL);
	u64 left_ns[KST_NR_BUCKETS];
	enum kst_bucket bucket;

	memcpy(left_ns, holder->bucket_ns, sizeof(left_ns));
	while ((bucket = largest_bucket(left_ns)) != KST_UNKNOWN &&
	       left_ns[bucket] >= holder->ns / MINOR_STATE) {
		say(states, "%s%s %s", states->len ? ", " : ": ", kst_bucket_name(bucket),
		    format_share(left_ns[bucket], holder->ns).text);
		left_ns[bucket] = 0;
	}
	if (blocked_at(holder))
		say(states, " (%s)", stack_place(blocked_at(holder)));
	table_add(table, "%s\t\t\t\t  held by %s%s", format_duration(holder->ns).text,
		  describe_party(holder->party), states->str);
}

static void add_lock(struct table *table, const struct lock *lock)
{
	add_waiting(table, &lock->waiting, lock->waiting.waits.max_waiters);
	table_add(table, "%s %s at %s", lock->largest->type, lock->largest->name,
		  lock->largest->addr);
	for_each_entry(const struct waiting, caller, groups_rank(&lock->callers)) {
		add_waiting(table, caller, caller->waits.max_waiters);
		table_add(table, "  wanted in %s", caller->name);
	}
	for_each_entry(const struct holder, holder, groups_rank(&lock->holders))
		add_holder(table, holder);
	if (lock->unknown_ns)
		table_add(table, "%s\t\t\t\t  holder unknown",
			  format_duration(lock->unknown_ns).text);
}

static void note_blind_spots(const struct status *entry)
{
	for (; entry->key; entry++)
		if (text_matches(entry->key, "missing_(locks|spinlocks|lock_names)"))
			note("%s: %s", entry->key, entry->value);
}

void locks_print(const struct recording *recording, const struct view_options *options)
{
	struct groups locks = sum_locks(recording), futexes = sum_futexes(recording);
	struct table *table = table_new("rrrrl");

	for_each_entry(const struct lock, lock, groups_rank(&locks)) {
		table_add(table, "%s", lock_nr ? "\t\t\t\t" : "total\twaits\tlongest\tqueue\tlock");
		add_lock(table, lock);
	}
	table_print(table, 0);
	puts(locks.all ? "" : "No wait for a kernel lock was seen.\n");

	table = table_new("rrrrlll");
	for_each_entry(const struct futex, futex, groups_rank(&futexes)) {
		if (!futex_nr)
			table_add(table, "total\twaits\tlongest\ttgid\tfutex\twaiter\twaker");
		add_waiting(table, &futex->waiting, process_of(futex).pid);
		table_add(table, "%s\t%s\t%s", futex->largest->addr, process_of(futex).comm,
			  describe_party(futex->largest->waker));
	}
	table_print(table, 0);
	if (!futexes.all)
		puts("No wait for a futex was seen.");
	note_blind_spots(recording->status);
}

static void put_waiting(const struct waiting *waiting, bool is_lock)
{
	json_keys(KEY("count", waiting->waits.count), KEY("total_ns", waiting->ns),
		  KEY("max_ns", waiting->waits.max_ns),
		  KEY_IF(is_lock, "max_waiters", waiting->waits.max_waiters));
}

static void put_lock(const struct lock *lock)
{
	put_waiting(&lock->waiting, true);
	json_keys(KEY("type", lock->largest->type), KEY("addr", lock->largest->addr),
		  KEY("name", lock->largest->name), KEY("unknown_holder_ns", lock->unknown_ns));
	json_each_entry("callers", const struct waiting, caller, groups_rank(&lock->callers)) {
		put_waiting(caller, true);
		json_keys(KEY("caller", caller->name));
	}
	json_in_array("holders")
		for_each_entry(const struct holder, holder, groups_rank(&lock->holders))
			json_in_party(NULL, holder->party) {
				json_keys(KEY("total_ns", holder->ns),
					  KEY("blocked_at", blocked_at(holder)));
				json_buckets(holder->bucket_ns);
			}
}

void locks_print_json(const struct recording *recording, const struct view_options *options)
{
	struct groups locks = sum_locks(recording), futexes = sum_futexes(recording);

	json_each_entry("locks", const struct lock, lock, groups_rank(&locks))
		put_lock(lock);
	json_each_entry("futexes", const struct futex, futex, groups_rank(&futexes)) {
		put_waiting(&futex->waiting, false);
		json_keys(KEY("tgid", process_of(futex).pid), KEY("comm", process_of(futex).comm),
			  KEY("addr", futex->largest->addr));
		json_party("waker", futex->largest->waker);
	}
	note_blind_spots(recording->status);
}
