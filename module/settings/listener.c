// SPDX-License-Identifier: GPL-2.0
/*
 * The file "listener" and the parameter "listen", which are private to the tool. A process that
 * holds the file open writes its requests to the parameter, since lockdown allows no write to
 * debugfs. It polls the file for alarms, and reads "excerpt" and "totals". Process context.
 */
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "base/context.h"
#include "base/error.h"
#include "control/listening.h"
#include "settings.h"

struct client {
	struct list_head node;
	struct pid *tgid;
	struct kst_hearing hearing;
};

static LIST_HEAD(clients);

static struct kst_hearing *find_hearing(void)
{
	struct client *client;

	list_for_each_entry(client, &clients, node)
		if (client->tgid == task_tgid(current))
			return &client->hearing;
	return NULL;
}

struct kst_hearing *kst_own_hearing(void)
{
	struct kst_hearing *hearing = find_hearing();

	return hearing && hearing->features ? hearing : NULL;
}

/* The syntax is that of the setting @id. */
static int parse_as(enum kst_setting_id id, const char *name, char *text, struct kst_value *value)
{
	struct kst_setting setting = kst_settings[id];
	int err;

	setting.name = name;
	err = setting.parse(&setting, text, value);
	if (err)
		kst_value_free(&setting, value);
	kfree(value->text);
	return err;
}

static int set_up(struct kst_hearing *hearing, const char *verb, char *text)
{
	struct kst_listener *listener = &hearing->listener;
	struct kst_value value = {};
	int err = -EINVAL;

	if (!strcmp(verb, "pids") && !listener->pids) {
		err = parse_as(KST_SET_PIDS, verb, text, &value);
		listener->pids = value.data;
	} else if (!strcmp(verb, "cgroup") && !listener->cgroup) {
		err = parse_as(KST_SET_CGROUP, verb, text, &value);
		listener->cgroup = value.data;
	} else if (!strcmp(verb, "--cause")) {
		err = parse_as(KST_SET_FREEZE_CAUSES, verb, text, &value);
		listener->over.causes = value.number;
	} else if (!strcmp(verb, "--over")) {
		err = parse_as(KST_SET_FREEZE_US, verb, text, &value);
		listener->over.ns = value.number * NSEC_PER_USEC;
	} else if (!strcmp(verb, "begin")) {
		hearing->wants_totals = !strcmp(text, "totals");
		err = kst_hearing_begin(hearing);
	}
	return err;
}

/* "PID FROM TO", by the monotonic clock. */
static int post_span(struct kst_listener *listener, const char *text)
{
	struct kst_alarm alarm;
	u64 from, to;
	u32 pid;

	if (sscanf(text, "%u %llu %llu", &pid, &from, &to) != 3 || !pid || pid >> KST_PID_BITS)
		return -EINVAL;
	from = max(from, listener->since);
	to = min(to, kst_now());
	if (from >= to)
		return 0;
	alarm = kst_alarm_at(from, to);
	alarm.who = KST_NOBODY;
	alarm.who.pid = pid;
	kst_listener_post(listener, &alarm);
	return 0;
}

static int serve(char *text)
{
	struct kst_hearing *hearing = find_hearing();
	const char *verb = strsep(&text, " ");

	if (!hearing || !text)
		return kst_fail(-EINVAL, "listen is only for the tool; use 'kstall watch'");
	text = strim(text);
	if (!hearing->features)
		return set_up(hearing, verb, text);
	if (!strcmp(verb, "span"))
		return post_span(&hearing->listener, text);
	return strcmp(verb, "recent") ? -EINVAL : kstrtou64(text, 10, &hearing->recent_ns);
}

static int listen_set(const char *text, const struct kernel_param *param)
{
	char *copy = kstrdup(text ?: "", GFP_KERNEL);
	int err;

	if (!copy)
		return -ENOMEM;
	mutex_lock(&kst_mutex);
	err = serve(copy);
	mutex_unlock(&kst_mutex);
	kfree(copy);
	return err;
}

static int listen_get(char *buffer, const struct kernel_param *param)
{
	return scnprintf(buffer, PAGE_SIZE, "\n");
}

static const struct kernel_param_ops listen_ops = {
	.set = listen_set,
	.get = listen_get,
};

module_param_cb(listen, &listen_ops, NULL, 0600);
MODULE_PARM_DESC(listen, "Private to the tool");

static int listener_open(struct inode *inode, struct file *file)
{
	struct client *client = kst_alloc(1, sizeof(*client));

	if (!client)
		return -ENOMEM;
	client->tgid = get_task_pid(current, PIDTYPE_TGID);
	file->private_data = client;
	mutex_lock(&kst_mutex);
	list_add_tail(&client->node, &clients);
	mutex_unlock(&kst_mutex);
	return nonseekable_open(inode, file);
}

static ssize_t listener_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	return 0;
}

static __poll_t listener_poll(struct file *file, poll_table *table)
{
	struct client *client = file->private_data;

	poll_wait(file, &kst_alarm_waiters, table);
	return kst_hearing_has_news(&client->hearing) ? EPOLLIN | EPOLLRDNORM : 0;
}

static int listener_release(struct inode *inode, struct file *file)
{
	struct client *client = file->private_data;

	mutex_lock(&kst_mutex);
	kst_hearing_end(&client->hearing);
	list_del(&client->node);
	mutex_unlock(&kst_mutex);

	kst_drop_pids(client->hearing.listener.pids);
	kst_drop_cgroup(client->hearing.listener.cgroup);
	put_pid(client->tgid);
	kst_free(client);
	return 0;
}

const struct file_operations kst_listener_fops = {
	.owner = THIS_MODULE,
	.open = listener_open,
	.read = listener_read,
	.poll = listener_poll,
	.release = listener_release,
};
