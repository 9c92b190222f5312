// SPDX-License-Identifier: GPL-2.0
/*
 * Whoever ends such a wait is its owner. For one that goes on, the owner is whoever has a certain
 * file open, and only a look at every process's files can tell. The process that took a lock may
 * be long gone, and have left it to a child.
 */
#include <linux/file.h>
#include <linux/sched/signal.h>
#include <net/af_unix.h>
#include <net/inet_sock.h>

#include "base/clock.h"
#include "blocked.h"
#include "clues.h"
#include "compat/fs.h"
#include "core/ledger.h"
#include "search.h"

#define MAX_QUESTS 64
#define MAX_ROUNDS 16

/* A file's keys say what it is an end of. They are only ever compared. */
struct quest {
	u64 key;
	pid_t taker; /* of a lock */
	pid_t waiter;
	struct kst_who found;
	u32 nr_found;
	bool any_will_do;
};

struct search {
	u64 min_ns;
	bool has_young;
	bool has_more;
	u32 count;
	struct quest quests[MAX_QUESTS];
	struct task_struct *task; /* whose files are being looked at */
};

/* Under kst_mutex. */
static struct search search;

static u64 connection_key(const struct sock *sock, bool reversed)
{
	u64 own = (u64)(__force u32)sock->sk_rcv_saddr << 16 | sock->sk_num;
	u64 peer = (u64)(__force u32)sock->sk_daddr << 16 | ntohs(sock->sk_dport);

	return reversed ? kst_hash_add(kst_hash_add(0, peer), own) :
			  kst_hash_add(kst_hash_add(0, own), peer);
}

/* The key of a socket, or with @of_peer that of its other end. 0 if it has none. */
static u64 socket_key(struct file *file, bool of_peer)
{
	const struct socket *socket = IS_ENABLED(CONFIG_NET) ? sock_from_file(file) : NULL;
	struct sock *sock = socket ? READ_ONCE(socket->sk) : NULL;

	if (!sock)
		return 0;
	if (sock->sk_family == AF_UNIX)
		return (unsigned long)(of_peer ? READ_ONCE(((struct unix_sock *)sock)->peer) :
						 sock);
	return sk_is_tcp(sock) && (sock->sk_family == AF_INET || sock->sk_family == AF_INET6) ?
		       connection_key(sock, of_peer) :
		       0;
}

/* The one holder that others are queued behind, unless there are several. */
static void find_blocker(struct quest *quest, struct file *file, const struct task_struct *task)
{
#ifdef CONFIG_FILE_LOCKING
	struct file_lock_context *context =
		smp_load_acquire(&file_inode(file)->i_flctx); /* as locks.c */
	bool is_flock = kst_syscall((struct task_struct *)task) == __NR_flock;
	const struct kst_file_lock *lock;
	u32 count = 0;

	if (!context)
		return;
	spin_lock(&context->flc_lock);
	list_for_each_entry(lock, is_flock ? &context->flc_flock : &context->flc_posix,
			    KST_FL(list)) {
		u64 key = (unsigned long)lock->KST_FL(file);

		if (list_empty(&lock->KST_FL(blocked_requests)) || lock->KST_FL(file) == file ||
		    key == quest->key)
			continue;
		quest->key = count++ ? 0 : key;
		quest->taker = lock->KST_FL(pid);
		/* A POSIX lock is its taker's alone, whoever shares the file. */
		quest->any_will_do = lock->KST_FL(owner) == lock->KST_FL(file);
	}
	spin_unlock(&context->flc_lock);
#endif
}

static struct quest quest_of(struct task_struct *task, enum kst_cause cause)
{
	struct file *file = kst_get_awaited_file(task);
	struct quest quest = { .waiter = task->tgid };

	if (!file)
		return quest;
	if (cause == KST_FOR_FILE_LOCK)
		find_blocker(&quest, file, task);
	else if (kst_file_type(file) == S_IFIFO)
		quest.key = (unsigned long)file_inode(file);
	else
		quest.key = socket_key(file, true);
	fput(file);
	return quest;
}

static struct quest *find_quest(const struct quest *wanted)
{
	for (u32 i = 0; i < search.count; i++)
		if (search.quests[i].key == wanted->key && search.quests[i].taker == wanted->taker)
			return &search.quests[i];
	return NULL;
}

/* NULL unless @thread's wait is one to search for. */
static struct kst_clues *open_case(struct kst_thread *thread)
{
	struct kst_clues *clues;

	if (!READ_ONCE(thread->watched) || !kst_is_followed(thread) ||
	    !kst_is_blocked(kst_thread_bucket(thread)))
		return NULL;
	clues = kst_clues_of(thread);
	if (clues->searched || clues->cause == KST_FOR_MUTEX || !kst_cause_has_owner(clues->cause))
		return NULL;
	if (kst_since(READ_ONCE(thread->since)) >= search.min_ns)
		return clues;
	search.has_young = true;
	return NULL;
}

static void gather(struct kst_thread *thread, struct task_struct *task, void *data)
{
	struct kst_clues *clues = open_case(thread);
	struct quest quest;

	if (!clues)
		return;
	quest = quest_of(task, clues->cause);
	if (!quest.key)
		clues->searched = true;
	else if (find_quest(&quest))
		return;
	else if (search.count < MAX_QUESTS)
		search.quests[search.count++] = quest;
	else
		search.has_more = true;
}

/* A writer often has the other end open too, and the taker of a lock goes before its heirs. */
static void offer(struct quest *quest, const struct task_struct *task)
{
	if (quest->found.pid == task->pid || (quest->taker && quest->found.pid == quest->taker) ||
	    (task->tgid == quest->waiter && quest->nr_found) ||
	    (quest->taker && task->tgid != quest->taker && !quest->any_will_do))
		return;
	if (quest->found.pid == quest->waiter || quest->taker)
		quest->nr_found = 0;
	quest->found = kst_who_is(kst_thread_of(task), task);
	quest->nr_found++;
}

static int look_at_file(const void *data, struct file *file, unsigned int fd)
{
	u64 key = socket_key(file, false);

	if (kst_file_type(file) == S_IFIFO && file->f_mode & FMODE_READ)
		key = (unsigned long)file_inode(file);
	for (u32 i = 0; i < search.count; i++)
		if (search.quests[i].key == key || search.quests[i].key == (unsigned long)file)
			offer(&search.quests[i], search.task);
	return 0;
}

static void look_at_process(struct kst_thread *thread, struct task_struct *task, void *data)
{
	if (!thread_group_leader(task))
		return;
	search.task = task;
	task_lock(task);
	iterate_fd(task->files, 0, look_at_file, NULL);
	task_unlock(task);
}

static void deliver(struct kst_thread *thread, struct task_struct *task, void *data)
{
	struct kst_clues *clues = open_case(thread);
	u64 since = READ_ONCE(thread->since);
	const struct quest *quest;
	struct quest wanted;

	if (!clues)
		return;
	wanted = quest_of(task, clues->cause);
	quest = find_quest(&wanted);
	if (!quest || since != READ_ONCE(thread->since))
		return;
	clues->searched = true;
	if (quest->nr_found == 1) {
		clues->owner = quest->found;
		WRITE_ONCE(clues->seen, kst_now());
	}
}

bool kst_search_owners(u64 min_ns)
{
	search = (struct search){ min_ns, .has_more = true };
	for (int round = 0; search.has_more && round < MAX_ROUNDS; round++) {
		search.has_more = false;
		search.count = 0;
		kst_visit_threads(gather, NULL);
		if (!search.count)
			break;
		kst_visit_threads(look_at_process, NULL);
		kst_visit_threads(deliver, NULL);
	}
	return search.has_young || search.has_more;
}
