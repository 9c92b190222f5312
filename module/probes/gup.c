// SPDX-License-Identifier: GPL-2.0
/*
 * Brackets the faults that get_user_pages() takes for a thread, as for MAP_POPULATE, mlock() and
 * KVM's guests. No exception or tracepoint marks them.
 */
#include "account/faults.h"
#include "base/counts.h"
#include "base/hooks.h"
#include "compat/kprobes.h"
#include "fault.h"
#include "threads/table.h"

#define MAX_OPEN_CALLS 1024

static struct kretprobe probe;
static bool attached, refused;
static u32 misses_counted;

/* Both handlers run in the thread with preemption off, though a breakpoint can pass for an NMI. */
static int on_call(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_thread_of(current);

	return !thread || !kst_gup_begins(thread);
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kst_thread *thread = kst_thread_of(current);

	if (thread)
		kst_gup_ends(thread);
	return 0;
}

/* Brings our counter up to the kernel's count of the calls that it could not follow. */
void kst_gup_count_misses(void)
{
	u32 misses = READ_ONCE(probe.nmissed) + READ_ONCE(probe.kp.nmissed);

	kst_count_many(KST_LOST_FAULT_CALLS, misses - misses_counted);
	misses_counted = misses;
}

bool kst_gup_is_hidden(void)
{
	return !IS_ENABLED(CONFIG_KRETPROBES) || refused;
}

/* The function is private, so a kernel that lacks it loses only these faults. */
void kst_gup_start(void)
{
	probe = (struct kretprobe){
		.kp.symbol_name = "__get_user_pages",
		.entry_handler = on_call,
		.handler = on_return,
		.maxactive = MAX_OPEN_CALLS,
	};
	misses_counted = 0;
	refused = register_kretprobe(&probe);
	attached = !refused;
	kst_nr_hooks += attached;
}

void kst_gup_stop(void)
{
	if (!attached)
		return;
	unregister_kretprobe(&probe);
	kst_gup_count_misses();
	attached = false;
	kst_nr_hooks--;
}
