// SPDX-License-Identifier: GPL-2.0
/*
 * Functions are known by the starts of their names, so those of modules and those that the compiler
 * has renamed count too. Where one may be inlined, its callers are listed beside it.
 */
#include <linux/hash.h>
#include <linux/nodemask.h>

#include "core/entries.h"
#include "frames.h"
#include "kstack/names.h"
#include "kstack/stacks.h"
#include "objects.h"

#define CACHE_BITS 12
#define INITIALS_BITS 12
#define MAX_DEPTH 32u
#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const struct rule {
	enum kst_cause cause;
	/* They leave out leading underscores. */
	const char *const *names;
	/* An uninterruptible wait in there is for something else, such as memory. */
	bool if_interruptible;
	const char *object;
} rules[] = {
	{ KST_NO_CAUSE, NAMES(NULL) },
	/* What a fault has interrupted is not what it waits for. */
	{ KST_FOR_OTHER, NAMES("handle_mm_fault") },
	{ KST_FOR_DIRTY, NAMES("balance_dirty_pages") },
	{ KST_FOR_JOURNAL,
	  NAMES("jbd2_log_wait_", "jbd2_journal_lock_updates", "jbd2_fc_begin_commit",
		"wait_transaction_", "add_transaction_credits", "do_get_write_access",
		"xlog_cil_force", "xlog_wait_on_iclog", "xlog_force_", "xfs_log_force",
		"xlog_grant_head_wait", "wait_for_commit", "wait_current_trans",
		"wait_log_commit") },
	{ KST_FOR_MEMORY_HIGH, NAMES("mem_cgroup_handle_over_high", "reclaim_high") },
	{ KST_FOR_COMPACTION, NAMES("compact_zone", "try_to_compact_pages") },
	{ KST_FOR_RCU, NAMES("synchronize_rcu", "synchronize_srcu", "wait_rcu_gp", "rcu_barrier",
			     "srcu_barrier", "rcu_sync_enter") },
	{ KST_FOR_KERNEL_LOCK,
	  NAMES("vma_start_write", "vma_enter_locked", "vma_start_exclude_readers"),
	  .object = "vma_lock" },
	{ KST_FOR_CHILD, NAMES("wait_for_vfork_done") },
	{ KST_FOR_CHILD, NAMES("do_wait", "kernel_wait4", "kernel_waitid"), true },
	{ KST_FOR_FILE_LOCK,
	  NAMES("locks_lock_inode_wait", "do_lock_file_wait", "fcntl_setlk", "break_lease",
		"do_semtimedop"),
	  true },
	{ KST_FOR_PIPE_READ,
	  NAMES("pipe_read", "anon_pipe_read", "pipe_wait_readable", "ipipe_prep",
		"wait_for_partner", "fuse_dev_do_read"),
	  true },
	{ KST_FOR_PIPE_WRITE,
	  NAMES("pipe_write", "anon_pipe_write", "pipe_wait_writable", "opipe_prep",
		"wait_for_space", "n_tty_write"),
	  true },
	{ KST_FOR_SOCKET_READ,
	  NAMES("sk_wait_data", "unix_stream_read_generic", "skb_wait_for_more_packets",
		"inet_csk_accept"),
	  true },
	{ KST_FOR_SOCKET_WRITE,
	  NAMES("sk_stream_wait_", "sock_alloc_send_pskb", "unix_wait_for_peer",
		"inet_stream_connect", "netlink_attachskb"),
	  true },
	{ KST_FOR_POLL, NAMES("do_select", "do_sys_poll", "do_epoll_wait", "ep_poll"), true },
	{ KST_FOR_TIMER,
	  NAMES("do_nanosleep", "do_cpu_nanosleep", "alarmtimer_do_nsleep", "timerfd_read"), true },
	{ KST_FOR_PARKED,
	  NAMES("sigsuspend", "do_sigtimedwait", "do_sys_pause", "ia32_sys_pause", "signalfd_",
		"n_tty_read", "io_wq_worker", "io_sq_thread"),
	  true },
	{ KST_FOR_REMOTE_FS, NAMES("fuse_", "request_wait_answer"), .object = "fuse" },
	{ KST_FOR_REMOTE_FS, NAMES("nfs_", "nfs3_", "nfs4_"), .object = "nfs" },
	{ KST_FOR_REMOTE_FS, NAMES("p9_", "v9fs_"), .object = "9p" },
	{ KST_FOR_REMOTE_FS, NAMES("cifs_", "smb2_", "SMB2_"), .object = "cifs" },
	{ KST_FOR_REMOTE_FS, NAMES("ceph_"), .object = "ceph" },
	/* The last rule holds only with one node: with more, pages also move to balance them. */
	{ KST_FOR_COMPACTION, NAMES("migration_entry_wait", "softleaf_entry_wait") },
};

/* A frame above the index of its rule, in one word, so that CPUs can share it without a lock. */
static u64 cache[BIT(CACHE_BITS)];

/* A bit for the first three letters of each name. Few functions have one that is set. */
static DECLARE_BITMAP(initials, BIT(INITIALS_BITS));

static u32 initials_of(const char *name)
{
	return hash_32(name[0] << 16 | name[1] << 8 | name[2], INITIALS_BITS);
}

void __init kst_frames_init(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(rules); i++)
		for (const char *const *name = rules[i].names; *name; name++)
			__set_bit(initials_of(*name), initials);
}

static noinline u8 look_up(unsigned long frame)
{
	unsigned int count = ARRAY_SIZE(rules) - (num_online_nodes() > 1);
	char text[32] = "";
	const char *own = text;

	kst_name_at(frame - 1, text, sizeof(text) - 2);
	while (*own == '_')
		own++;
	if (!test_bit(initials_of(own), initials))
		return 0;
	for (unsigned int i = 0; i < count; i++)
		for (const char *const *name = rules[i].names; *name; name++)
			if (kst_starts_with(own, *name))
				return i;
	return 0;
}

/* Each frame has two slots, so that two hot ones that collide don't evict each other. */
static const struct rule *rule_of(unsigned long frame)
{
	u64 tag = (frame ^ (u64)atomic_read(&kst_code_changes) << 36) << 8;
	u64 *slot = &cache[hash_long(frame, CACHE_BITS - 1) * 2];
	u64 recent = READ_ONCE(slot[0]), entry = recent;

	if ((entry & ~0xfful) != tag)
		entry = READ_ONCE(slot[1]);
	if ((entry & ~0xfful) != tag) {
		entry = tag | look_up(frame);
		WRITE_ONCE(slot[1], recent);
		WRITE_ONCE(slot[0], entry);
	}
	return &rules[entry & 0xff];
}

u32 kst_why_of_frames(const unsigned long *frames, unsigned int depth, bool interruptible)
{
	for (unsigned int i = 0; i < min(depth, MAX_DEPTH); i++) {
		const struct rule *rule = rule_of(frames[i]);

		if (rule->cause == KST_FOR_OTHER)
			break;
		if (rule->cause && (interruptible || !rule->if_interruptible))
			return kst_why(rule->cause,
				       rule->object ? kst_object_of_text(rule->object, 0) : 0);
	}
	return 0;
}
