/* SPDX-License-Identifier: GPL-2.0 */
/* What the sampler samples, and a sample of it. */
#ifndef KSTALL_CORE_SOURCES_H
#define KSTALL_CORE_SOURCES_H

#include "base.h"

#define KST_SOURCE_NAME_LEN 24

/* How an event's samples reach the CPU. */
enum kst_arrival {
	KST_NOT_YET,
	KST_BY_NMI,
	KST_BY_IRQ,
	KST_BY_TIMER,
	KST_BY_CALL, /* from the code that the event counts */
};

struct kst_source {
	char name[KST_SOURCE_NAME_LEN];
	u32 type;
	u64 config;
	enum kst_arrival arrival; /* written by its samples */
};

struct kst_sources {
	unsigned int count; /* 0 asks for the default */
	bool fell_back;
	struct kst_source source[KST_MAX_EVENTS];
};

struct kst_sample {
	u64 weight;
	unsigned long ip;
	const struct kst_source *source;
	u32 runq_len; /* only for its trace event */
	u32 stack;
	u8 event;
	enum kst_context context;
	enum kst_irqs irqs;
};

#endif
