// SPDX-License-Identifier: GPL-2.0
/*
 * The session file, which is private to the tool. A setting that a process
 * writes while it holds the file open is leased to it: nobody else can change
 * it, and it is put back when the file closes, however the process ends.
 * So are the results of the last window, which are set aside meanwhile.
 * Reading it asks for copies of user stacks, and never blocks.
 */
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "base/active.h"
#include "base/context.h"
#include "base/error.h"
#include "control/window.h"
#include "kstack/stacks.h"
#include "settings.h"
#include "status.h"
#include "ustack/stream.h"

struct kst_session {
	struct list_head node;
	struct pid *tgid;
	union kst_name comm;
	struct kst_ring *ring; /* from the first read on */
};

static LIST_HEAD(sessions);

/* Whether the latest window is one whose results a tool has delivered, so that nobody needs them. */
static bool delivered;
/* Any other, while collect is leased. */
static struct kst_window *aside;

static struct kst_session *own_session(void)
{
	struct kst_session *session;

	list_for_each_entry(session, &sessions, node)
		if (session->tgid == task_tgid(current))
			return session;
	return NULL;
}

static int check_holder(const struct kst_setting *setting, const struct kst_session *own)
{
	const struct kst_session *holder = setting->holder;

	if (!holder || holder == own)
		return 0;
	return kst_fail(-EBUSY, "%s is held by %s (pid %d)", setting->name, holder->comm.text,
			pid_vnr(holder->tgid) ?: pid_nr(holder->tgid));
}

/* Whether the current process may write @setting. */
int kst_lease_check(const struct kst_setting *setting)
{
	const struct kst_setting *collect = &kst_settings[KST_SET_COLLECT];
	const struct kst_session *own = own_session();

	/* These act together: one user's filter would silently narrow another's window. */
	for (int i = 0; setting->shapes_window && i < KST_NR_SETTINGS; i++)
		if (kst_settings[i].shapes_window && check_holder(&kst_settings[i], own))
			return -EBUSY;

	if (setting->shapes_window && own && kst_open_ledger() && !collect->holder)
		return kst_fail(-EBUSY,
				"a window was opened by hand: close it with 'echo none > collect'");
	return check_holder(setting, own);
}

/* The tool takes its lease by writing "none", so the window is closed and still whole. */
static void set_window_aside(void)
{
	if (!kst_window || delivered || kst_open_ledger())
		return;
	kst_status_set_aside();
	swap(aside, kst_window);
}

static void put_window_back(void)
{
	if (aside) {
		kst_window_discard();
		swap(aside, kst_window);
		kst_stacks_revive(kst_window->stacks);
		kst_status_put_back();
	} else if (!(current->flags & PF_EXITING)) {
		/* The tool closes the file once its results are safe. If it dies, it does not. */
		delivered = true;
	}
}

/* Takes over the value that the current process has just replaced. */
void kst_lease_retire(struct kst_setting *setting, struct kst_value *old)
{
	bool is_collect = setting == &kst_settings[KST_SET_COLLECT];
	struct kst_session *own = own_session();

	if (is_collect && kst_open_ledger())
		delivered = false;
	if (own && !setting->holder) {
		setting->holder = own;
		/* A window is never opened again: that would clear its results. */
		if (is_collect)
			set_window_aside();
		else
			swap(setting->saved, *old);
	}
	kst_value_free(setting, old);
}

static void give_back(struct kst_setting *setting)
{
	static const struct kst_value none;

	if (setting->apply(setting, &setting->saved)) {
		setting->apply(setting, &none);
		kst_value_free(setting, &setting->saved);
	}
	swap(setting->value, setting->saved);
	kst_value_free(setting, &setting->saved);
	setting->holder = NULL;
	if (setting == &kst_settings[KST_SET_COLLECT])
		put_window_back();
}

static int session_open(struct inode *inode, struct file *file)
{
	struct kst_session *session = kzalloc(sizeof(*session), GFP_KERNEL);

	if (!session)
		return -ENOMEM;
	session->tgid = get_task_pid(current, PIDTYPE_TGID);
	session->comm = kst_name_printable(current->comm);
	file->private_data = session;

	mutex_lock(&kst_mutex);
	list_add_tail(&session->node, &sessions);
	mutex_unlock(&kst_mutex);
	return nonseekable_open(inode, file);
}

static ssize_t session_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct kst_session *session = file->private_data;
	/* Not under kst_mutex: closing a window waits for this reader. */
	struct kst_ring *ring = smp_load_acquire(&session->ring);

	if (ring)
		return kst_ring_read(ring, buffer, size);

	mutex_lock(&kst_mutex);
	ring = kst_stream_open();
	if (!IS_ERR(ring))
		smp_store_release(&session->ring, ring); /* pairs with the acquire above */
	mutex_unlock(&kst_mutex);
	return PTR_ERR_OR_ZERO(ring);
}

static int session_release(struct inode *inode, struct file *file)
{
	struct kst_session *session = file->private_data;

	mutex_lock(&kst_mutex);
	for (int i = 0; i < KST_NR_SETTINGS; i++)
		if (kst_settings[i].holder == session)
			give_back(&kst_settings[i]);
	if (session->ring)
		kst_stream_close();
	list_del(&session->node);
	mutex_unlock(&kst_mutex);

	put_pid(session->tgid);
	kfree(session);
	return 0;
}

const struct file_operations kst_session_fops = {
	.owner = THIS_MODULE,
	.open = session_open,
	.read = session_read,
	.release = session_release,
};
