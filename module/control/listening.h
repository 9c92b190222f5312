/* SPDX-License-Identifier: GPL-2.0 */
/* The listeners, and the timeline that they share. Walker. */
#ifndef KSTALL_CONTROL_LISTENING_H
#define KSTALL_CONTROL_LISTENING_H

#include "account/alarms.h"

/* A listener with what only the walker needs. It starts as zeroes. */
struct kst_hearing {
	struct kst_listener listener;
	bool wants_totals;
	unsigned long features; /* 0 until it has begun */
	unsigned int nr; /* in kst_listeners */
	u64 next_exit;
	/* If not 0, the next excerpt is of this much of the past, and leaves the inbox alone. */
	u64 recent_ns;
};

/* Those of the feature KST_LISTENING. */
int kst_listening_start(void);
void kst_listening_started(void);
void kst_listening_stop(void);

int kst_hearing_begin(struct kst_hearing *hearing);
void kst_hearing_end(struct kst_hearing *hearing);

/* Any context. */
bool kst_hearing_has_news(const struct kst_hearing *hearing);
/* Moves what is in its inbox to @alarms, which has room for KST_INBOX_SLOTS. Returns their number. */
unsigned int kst_hearing_take(struct kst_hearing *hearing, struct kst_alarm *alarms);

#endif
