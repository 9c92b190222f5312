/* SPDX-License-Identifier: GPL-2.0 */
/* The settings, their syntax, and their leases. */
#ifndef KSTALL_SETTINGS_SETTINGS_H
#define KSTALL_SETTINGS_SETTINGS_H

#include <linux/fs.h>

#include "core/sources.h"

/* settings.c and lease.c. Under kst_mutex. */
struct kst_value {
	char *text; /* as the setting reads back; NULL for its default */
	void *data;
	unsigned long number;
};

struct kst_setting {
	const char *name;
	/* Fills in @value, or calls kst_fail(). Changes nothing else. */
	int (*parse)(const struct kst_setting *setting, char *text, struct kst_value *value);
	/* Puts @value into effect. Never fails for the default. */
	int (*apply)(const struct kst_setting *setting, const struct kst_value *value);
	/* Frees a value's data, which may be NULL. */
	void (*drop)(void *data);
	const char *default_text;
	/* Whether it changes what a window records. */
	bool shapes_window;

	/* For a number. */
	unsigned long *number;
	unsigned long lowest;
	unsigned long highest;

	struct kst_value value;
	/* While leased: who has it, and what to put back. */
	struct kst_session *holder;
	struct kst_value saved;
};

/* In the order in which leases are given back. */
enum kst_setting_id {
	KST_SET_COLLECT,
	KST_SET_PIDS,
	KST_SET_CGROUP,
	KST_SET_MIN_US,
	KST_SET_SAMPLE_EVENT,
	KST_SET_SAMPLE_HZ,
	KST_SET_FUNCTIONS,
	KST_SET_MAX_THREADS,
	KST_SET_MAX_STACKS,
	KST_SET_TIMELINE_KB,
	KST_SET_FREEZE_US,
	KST_SET_FREEZE_CAUSES,
	KST_SET_FREEZE,
	KST_NR_SETTINGS,
};

extern struct kst_setting kst_settings[KST_NR_SETTINGS];

int kst_settings_start(void);
const char *kst_setting_text(const struct kst_setting *setting);
void kst_value_free(const struct kst_setting *setting, struct kst_value *value);

extern const struct file_operations kst_session_fops;

int kst_lease_check(const struct kst_setting *setting);
void kst_lease_retire(struct kst_setting *setting, struct kst_value *old);

/* listener.c. The second is the current process's, if that has begun. */
extern const struct file_operations kst_listener_fops;
struct kst_hearing *kst_own_hearing(void);

/* values.c: the settings' syntax. */
int kst_parse_collect(const struct kst_setting *setting, char *text, struct kst_value *value);
int kst_parse_pids(const struct kst_setting *setting, char *text, struct kst_value *value);
int kst_parse_cgroup(const struct kst_setting *setting, char *text, struct kst_value *value);
int kst_parse_sources(const struct kst_setting *setting, char *text, struct kst_value *value);
int kst_parse_causes(const struct kst_setting *setting, char *text, struct kst_value *value);
int kst_parse_number(const struct kst_setting *setting, char *text, struct kst_value *value);
void kst_drop_pids(void *data);
void kst_drop_cgroup(void *data);
void kst_drop_sources(void *data);
char *kst_next_word(char **list);

#define KST_COLLECT_TEXT_LEN 96
void kst_collect_text(unsigned long collect, char text[KST_COLLECT_TEXT_LEN]);

#define KST_SOURCES_TEXT_LEN (KST_MAX_EVENTS * KST_SOURCE_NAME_LEN)
void kst_sources_text(const struct kst_sources *events, char text[KST_SOURCES_TEXT_LEN]);

/* functions.c */
int kst_parse_functions(const struct kst_setting *setting, char *text, struct kst_value *value);
int kst_apply_functions(const struct kst_setting *setting, const struct kst_value *value);
void kst_drop_functions(void *data);

#endif
