// SPDX-License-Identifier: GPL-2.0
/* Parses what is written to the settings. The text comes trimmed. Under kst_mutex. */
#include <linux/cgroup.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>

#include "base/error.h"
#include "control/window.h"
#include "probes/sampler.h"
#include "settings.h"
#include "threads/selection.h"

#define CGROUP_MOUNT "/sys/fs/cgroup"
#define MAX_PATH_LEN 1000

/* The next item of a list split by commas or white space, or NULL. */
char *kst_next_word(char **list)
{
	char *word;

	do {
		word = strsep(list, ", \t\r\n");
	} while (word && !*word);
	return word;
}

static int keep_text(struct kst_value *value, const char *text)
{
	value->text = kstrdup(text, GFP_KERNEL);
	return value->text ? 0 : kst_fail(-ENOMEM, "no memory for the value");
}

void kst_collect_text(unsigned long collect, char text[KST_COLLECT_TEXT_LEN])
{
	int length = 0;

	strscpy(text, "none", KST_COLLECT_TEXT_LEN);
	for (int i = 0; i < KST_NR_COLLECT; i++)
		if (collect & BIT(i))
			length += scnprintf(text + length, KST_COLLECT_TEXT_LEN - length, "%s%s",
					    length ? "," : "", kst_collect_name(i));
}

static unsigned long collect_word(const char *word)
{
	if (!strcasecmp(word, "all"))
		return kst_collect_possible() & ~BIT(KST_COLLECT_TIMELINE);
	for (int i = 0; i < KST_NR_COLLECT; i++)
		if (!strcasecmp(word, kst_collect_name(i)))
			return BIT(i);
	return 0;
}

int kst_parse_collect(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	char words[KST_COLLECT_TEXT_LEN];
	unsigned long excluded = 0;
	const char *word;

	if (!strcasecmp(text, "none"))
		return 0;

	kst_collect_text(kst_collect_possible(), words);
	while ((word = kst_next_word(&text))) {
		if (*word == '-' && collect_word(word + 1)) {
			excluded |= collect_word(word + 1);
			continue;
		}
		if (!collect_word(word))
			return kst_fail(
				-EINVAL,
				"collect: '%.40s' is not one of %s or all; none stands alone", word,
				words);
		if (collect_word(word) & ~kst_collect_possible())
			return kst_fail(-EOPNOTSUPP, "collect: %s needs CONFIG_PERF_EVENTS", word);
		value->number |= collect_word(word);
	}
	value->number &= ~excluded;
	if (value->number & BIT(KST_COLLECT_TIMELINE) && excluded & BIT(KST_COLLECT_CAUSES))
		return kst_fail(-EINVAL,
				"collect: timeline needs causes; leave out both or neither");
	if (!value->number)
		return kst_fail(-EINVAL, "collect: name any of %s, or all, or none", words);
	kst_collect_text(value->number, words);
	return keep_text(value, words);
}

/* The process that has the thread @nr, as the writer's pid namespace numbers it. */
static struct pid *get_process(pid_t nr)
{
	struct task_struct *task;
	struct pid *tgid;

	rcu_read_lock();
	task = pid_task(find_vpid(nr), PIDTYPE_PID);
	tgid = task ? get_task_pid(task, PIDTYPE_TGID) : NULL;
	rcu_read_unlock();
	return tgid;
}

static int add_pids(struct kst_pids *pids, char *text, char *echo, size_t echo_size)
{
	size_t length = 0;
	const char *word;

	while ((word = kst_next_word(&text))) {
		pid_t nr;

		if (kstrtoint(word, 10, &nr) || nr <= 0)
			return kst_fail(-EINVAL, "pids: '%.40s' is not a process id", word);
		if (pids->count == KST_MAX_PIDS)
			return kst_fail(-E2BIG, "pids: more than %d; use cgroup", KST_MAX_PIDS);
		pids->tgids[pids->count] = get_process(nr);
		if (!pids->tgids[pids->count])
			return kst_fail(-ESRCH, "pids: no such process: %d", nr);
		pids->count++;
		length +=
			scnprintf(echo + length, echo_size - length, "%s%d", length ? "," : "", nr);
	}
	return pids->count ? 0 : kst_fail(-EINVAL, "pids: no process id among the commas");
}

int kst_parse_pids(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	size_t size = strlen(text) + 1;
	struct kst_pids *pids;

	if (!*text)
		return 0;

	pids = kzalloc(sizeof(*pids), GFP_KERNEL);
	value->data = pids;
	value->text = kzalloc(size, GFP_KERNEL);
	if (!pids || !value->text)
		return kst_fail(-ENOMEM, "no memory for the value");
	pids->since = ktime_get_ns();
	return add_pids(pids, text, value->text, size);
}

void kst_drop_pids(void *data)
{
	struct kst_pids *pids = data;

	for (unsigned int i = 0; pids && i < pids->count; i++)
		put_pid(pids->tgids[i]);
	kfree(pids);
}

#ifdef CONFIG_CGROUPS
int kst_parse_cgroup(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	struct cgroup *cgroup;

	if (!*text)
		return 0;
	if (strlen(text) > MAX_PATH_LEN)
		return kst_fail(-ENAMETOOLONG, "cgroup: longer than %d bytes", MAX_PATH_LEN);

	if (!strcmp(text, CGROUP_MOUNT) || str_has_prefix(text, CGROUP_MOUNT "/"))
		cgroup = cgroup_get_from_path(text + strlen(CGROUP_MOUNT));
	else
		cgroup = cgroup_get_from_path(text);
	if (IS_ERR(cgroup))
		return kst_fail(PTR_ERR(cgroup), "cgroup: no such cgroup v2 path: %.200s", text);

	value->data = cgroup;
	kst_text_printable(text);
	return keep_text(value, text);
}

void kst_drop_cgroup(void *data)
{
	if (data)
		cgroup_put(data);
}
#else
int kst_parse_cgroup(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	return *text ? kst_fail(-EOPNOTSUPP, "cgroup: this kernel has no CONFIG_CGROUPS") : 0;
}

void kst_drop_cgroup(void *data)
{
}
#endif

void kst_sources_text(const struct kst_sources *events, char text[KST_SOURCES_TEXT_LEN])
{
	int length = 0;

	for (unsigned int i = 0; i < events->count; i++)
		length += scnprintf(text + length, KST_SOURCES_TEXT_LEN - length, "%s%s",
				    i ? "," : "", events->source[i].name);
}

static int add_event(struct kst_sources *events, const char *word)
{
	struct kst_source event;
	int err = kst_source_parse(&event, word);

	if (err)
		return err;
	for (unsigned int i = 0; i < events->count; i++)
		if (kst_source_is(&events->source[i], event.type, event.config))
			return 0;
	if (events->count == KST_MAX_EVENTS)
		return kst_fail(-E2BIG, "sample_event: more than %d events; give fewer",
				KST_MAX_EVENTS);
	events->source[events->count++] = event;
	return 0;
}

int kst_parse_sources(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	char names[KST_SOURCES_TEXT_LEN];
	struct kst_sources *events;
	const char *word;

	if (!*text || !strcasecmp(text, setting->default_text))
		return 0;

	events = kzalloc(sizeof(*events), GFP_KERNEL);
	if (!events)
		return kst_fail(-ENOMEM, "no memory for the value");
	value->data = events;
	while ((word = kst_next_word(&text))) {
		int err = add_event(events, word);

		if (err)
			return err;
	}
	if (!events->count)
		return kst_fail(-EINVAL, "sample_event: no event among the commas");
	kst_sources_text(events, names);
	return keep_text(value, names);
}

void kst_drop_sources(void *data)
{
	kfree(data);
}

/* A cause, or a class of them. Work is no wait, and so is not among them. */
static unsigned long causes_word(const char *word)
{
	static const char *const classes[] = {
		[KST_STALLED] = "stalled", [KST_WAITING] = "waiting", [KST_IDLING] = "idle"
	};
	unsigned long causes = 0;

	for (enum kst_cause cause = KST_FOR_OTHER; cause < KST_NR_CAUSES; cause++)
		if (cause != KST_FOR_WORK &&
		    (!strcasecmp(word, kst_cause_name(cause)) ||
		     !strcasecmp(word, classes[kst_class_of(cause, KST_BLOCKED)])))
			causes |= BIT(cause);
	return causes;
}

int kst_parse_causes(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	size_t size = strlen(text) + 1, length = 0;
	char *word;

	if (!*text)
		return 0;
	value->text = kzalloc(size, GFP_KERNEL);
	if (!value->text)
		return kst_fail(-ENOMEM, "no memory for the value");
	while ((word = kst_next_word(&text))) {
		if (!causes_word(word))
			return kst_fail(
				-EINVAL,
				"%s: '%.40s' is no cause of a wait; name some, such as mutex,disk, or stalled or waiting",
				setting->name, word);
		value->number |= causes_word(word);
		string_lower(word, word);
		length += scnprintf(value->text + length, size - length, "%s%s", length ? "," : "",
				    word);
	}
	return length ? 0 : kst_fail(-EINVAL, "%s: no cause among the commas", setting->name);
}

int kst_parse_number(const struct kst_setting *setting, char *text, struct kst_value *value)
{
	char digits[24];

	if (kstrtoul(text, 10, &value->number) || value->number < setting->lowest ||
	    value->number > setting->highest)
		return kst_fail(-EINVAL, "%s: '%.40s' is not a whole number from %lu to %lu",
				setting->name, text, setting->lowest, setting->highest);
	snprintf(digits, sizeof(digits), "%lu", value->number);
	return keep_text(value, digits);
}
