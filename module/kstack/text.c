// SPDX-License-Identifier: GPL-2.0
/*
 * Tells from a stack's addresses what the thread is doing. The kernel does not
 * export the bounds of its text sections, so they are found from functions in them.
 */
#include <linux/mm.h>
#include <linux/percpu-rwsem.h>
#include <linux/spinlock.h>

#include "text.h"

#define MAX_SYMBOLS_BACK 32
#define MAX_SCHED_TEXT SZ_1M
/* A tracepoint's own frames, which can come before those of its caller. */
#define MAX_TRACING_FRAMES 4

/* The functions marked __sched, and the spinlock functions that follow them. */
static struct kst_span waiting_text __ro_after_init;
static struct kst_span fault_text __ro_after_init;
static struct kst_span schedule_text __ro_after_init;
static struct kst_span percpu_writer_text __ro_after_init;

static bool inside(const struct kst_span *span, unsigned long frame)
{
	return frame - 1 - span->start < span->size;
}

/* Any context. */
bool kst_is_waiting_text(unsigned long frame)
{
	return inside(&waiting_text, frame);
}

static unsigned long __init find_sched_start(void)
{
	unsigned long address = (unsigned long)schedule;
	char name[24];

	for (int i = 0; i < MAX_SYMBOLS_BACK; i++) {
		address = kst_name_at(address - 1, name, sizeof(name)).start;
		if (!strcmp(name, "__schedule") || !strcmp(name, "__sched_text_start"))
			return address;
	}
	return 0;
}

static unsigned long __init find_lock_end(void)
{
	unsigned long address = (unsigned long)schedule;
	unsigned long limit = address + MAX_SCHED_TEXT;

	while (address < limit && !in_lock_functions(address))
		address += 4;
	while (address < limit && in_lock_functions(address))
		address += 4;
	return address < limit ? address : 0;
}

void __init kst_text_init(void)
{
	unsigned long start = find_sched_start();
	unsigned long end = find_lock_end();

	if (start && end)
		waiting_text = (struct kst_span){ start, end - start };
	fault_text = kst_name_at((unsigned long)handle_mm_fault, NULL, 0);
	schedule_text = kst_name_at((unsigned long)schedule, NULL, 0);
	percpu_writer_text = kst_name_at((unsigned long)percpu_down_write, NULL, 0);
}

/* Whether callers can be told from the scheduler's and the locks' own functions. */
bool kst_text_known(void)
{
	return waiting_text.size;
}

/* The first frame outside the scheduler and the locking code. Any context. */
unsigned int kst_walk_caller_index(const struct kst_walk *walk)
{
	unsigned int limit = min_t(unsigned int, walk->depth, MAX_TRACING_FRAMES);
	unsigned int i = 0;

	while (i < limit && !inside(&waiting_text, walk->frames[i]))
		i++;
	if (i == limit)
		return 0;
	/* Some of the rt-mutex's functions lie outside that text, between two that are in it. */
	while (i < walk->depth - 1 && (inside(&waiting_text, walk->frames[i]) ||
				       inside(&waiting_text, walk->frames[i + 1])))
		i++;
	return i;
}

/* Any context. */
u32 kst_walk_marks(const struct kst_walk *walk)
{
	for (unsigned int i = 0; i < walk->depth; i++) {
		if (inside(&fault_text, walk->frames[i]))
			return KST_MARK_FAULT;
		if (inside(&percpu_writer_text, walk->frames[i]) && i &&
		    inside(&schedule_text, walk->frames[i - 1]))
			return KST_MARK_READERS;
	}
	return 0;
}
