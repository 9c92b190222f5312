// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the file "census" to its end fires a cut event for each interval that
 * is under way, so a trigger filters and splits these like the whole ones. The
 * events carry the number that the file shows, by which each reader knows its own.
 * Process context.
 */
#include <linux/module.h>

#include "account/contention.h"
#include "account/episodes.h"
#include "account/faults.h"
#include "base/context.h"
#include "causes/limits.h"
#include "events/events.h"
#include "probes/block.h"
#include "probes/func.h"
#include "threads/table.h"
#include "view.h"

static void poll_scheduler(u32 census, const struct kst_thread *thread, struct task_struct *task)
{
	struct kst_thread copy = *thread;
	enum kst_bucket bucket = kst_mark_bucket(copy.mark);
	u64 ns = kst_since(copy.since);
	u32 why = kst_mark_why(&copy, copy.mark);

	if (kst_is_queued(bucket))
		why = kst_active(KST_LIMITS) ? kst_limits_why(thread, task, ns, kst_now()) : 0;
	/* That was the waker of its last sleep. */
	if (kst_is_blocked(bucket))
		copy.waker = KST_NOBODY;
	if (kst_is_running(bucket))
		trace_slice_cut(census, &copy, task, ns, false);
	if (kst_is_waiting(bucket))
		trace_offcpu_cut(census, &copy, task, ns, bucket, why);
	if (kst_is_queued(bucket))
		trace_runq_cut(census, &copy, task, ns, bucket == KST_PREEMPTED, &KST_NOBODY, why);
}

static void poll_thread(struct kst_thread *thread, struct task_struct *task, void *data)
{
	u32 census = *(u32 *)data;

	if (task == current)
		return;
	kst_probe_enter();
	poll_scheduler(census, thread, task);
	if (kst_active(KST_LOCKS))
		kst_contention_census(census, thread, task);
	if (kst_active(KST_EPISODES))
		kst_episodes_census(census, thread, task);
	if (kst_active(KST_FAULT_TIMES))
		kst_faults_census(census, thread, task);
	if (kst_active(KST_FUNCTIONS))
		kst_functions_census(census, thread, task);
	kst_probe_exit();
}

static int census_open(struct inode *inode, struct file *file)
{
	static atomic_t last;

	file->private_data = (void *)((unsigned long)atomic_fetch_inc(&last) % INT_MAX + 1);
	return nonseekable_open(inode, file);
}

static ssize_t census_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	u32 census = (unsigned long)file->private_data;
	char text[16];
	int length = scnprintf(text, sizeof(text), "%u\n", census);

	if (*position < length)
		return simple_read_from_buffer(buffer, size, position, text, length);
	if (mutex_lock_killable(&kst_mutex))
		return -EINTR;
	kst_visit_threads(poll_thread, &census);
	if (IS_ENABLED(CONFIG_BLOCK) && kst_active(KST_BLOCK_IO))
		kst_block_census(census);
	mutex_unlock(&kst_mutex);
	return 0;
}

const struct file_operations kst_census_fops = {
	.owner = THIS_MODULE,
	.open = census_open,
	.read = census_read,
};
