// SPDX-License-Identifier: GPL-2.0
/*
 * Times calls with kretprobes. Each call has a record of its own, so nesting and
 * recursion need no care. The handlers run in any context, with preemption off;
 * a probed function that they reach themselves is skipped, and counted as missed.
 */
#include <linux/err.h>

#include "base/counts.h"
#include "base/error.h"
#include "base/hooks.h"
#include "compat/kprobes.h"
#include "events/events.h"
#include "events/subject.h"
#include "func.h"

/* The kernel allocates a record for each call in advance, and may kill for the memory. */
#define MAX_OPEN_CALLS 65536ul

/* How many of a thread's nested calls a census follows. */
#define MAX_NESTING 64

/*
 * The data of a kretprobe's instance, whose memory lasts while the probe is attached.
 * A thread can die inside a call, so a link holds only if @pid is the thread's.
 */
struct open_call {
	struct kst_call call;
	const struct kst_function *function;
	struct open_call *outer;
	struct open_call **innermost; /* its thread's, or NULL */
	pid_t pid;
};

/* For each slot of the thread table. Owner; the walker reads them. */
static struct kst_extra innermost;
static struct kst_functions *chosen;
static bool running, detaching;

static struct kst_function *function_of(struct kretprobe_instance *instance)
{
	struct kretprobe *probe = get_kretprobe(instance);

	return probe ? container_of(probe, struct kst_function, probe) : NULL;
}

static void push(struct open_call *open, const struct kst_function *function)
{
	struct kst_thread *thread = kst_in_thread() ? kst_thread_of(current) : NULL;
	struct open_call *outer;

	WRITE_ONCE(open->pid, 0);
	open->innermost = thread ? kst_extra_of(&innermost, thread) : NULL;
	if (!thread)
		return;
	outer = *open->innermost;
	WRITE_ONCE(open->outer, outer && READ_ONCE(outer->pid) == current->pid ? outer : NULL);
	WRITE_ONCE(open->function, function);
	WRITE_ONCE(open->pid, current->pid);
	/* The walker that finds the call sees all of it. */
	smp_store_release(open->innermost, open);
}

static void pop(struct open_call *open)
{
	WRITE_ONCE(open->pid, 0);
	if (open->innermost)
		WRITE_ONCE(*open->innermost, open->outer);
}

void kst_functions_census(u32 census, const struct kst_thread *thread, struct task_struct *task)
{
	struct open_call **own = kst_extra_of(&innermost, thread);
	/* Pairs with the release in push(). */
	const struct open_call *open = smp_load_acquire(own);
	struct kst_subject subject = kst_subject_of(thread, task);

	for (int i = 0; open && i < MAX_NESTING && READ_ONCE(open->pid) == task->pid; i++) {
		trace_func_cut(census, &subject, kst_since(READ_ONCE(open->call.start)),
			       READ_ONCE(open->function)->name, &open->call, 0);
		open = READ_ONCE(open->outer);
	}
}

static int on_call(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kst_function *function = function_of(instance);
	struct open_call *open = (void *)instance->data;
	struct kst_call *call = &open->call;
	u64 last;

	if (!function || READ_ONCE(detaching))
		return 1;
	for (int i = 0; i < KST_NR_ARGS; i++)
		call->args[i] = regs_get_kernel_argument(regs, i);
	call->start = kst_now();
	last = atomic64_xchg(&function->last_call[kst_subject_now().selected], call->start);
	call->first = !last;
	call->interval_ns = last ? max_t(s64, call->start - last, 0) : 0;
	push(open, function);
	return 0;
}

/* The type is unknown, and an int fills half the register: -EINVAL would read as 2^32 - 22. */
static s64 signed_result(unsigned long value)
{
	return value <= U32_MAX && value >= (u32)-MAX_ERRNO ? (s32)value : (s64)value;
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kst_function *function = function_of(instance);
	struct open_call *open = (void *)instance->data;
	u64 ns = kst_since(open->call.start);
	struct kst_subject subject = kst_subject_now();

	if (!function)
		return 0;
	pop(open);
	trace_func(&subject, ns, function->name, &open->call,
		   signed_result(regs_return_value(regs)));
	return 0;
}

static void count_misses(struct kst_function *function)
{
	u32 misses = READ_ONCE(function->probe.nmissed) + READ_ONCE(function->probe.kp.nmissed);

	kst_count_many(KST_LOST_RETURNS, misses - function->misses_counted);
	function->misses_counted = misses;
}

/* The kernel counts the calls that it could not follow; this brings our counter up to date. */
void kst_functions_count_misses(void)
{
	for (unsigned int i = 0; running && chosen && i < chosen->count; i++)
		count_misses(&chosen->function[i]);
}

/* A function whose probe went with its module, or NULL. */
const char *kst_function_unloaded(void)
{
	for (unsigned int i = 0; running && chosen && i < chosen->count; i++)
		if (chosen->function[i].probe.kp.flags & KPROBE_FLAG_GONE)
			return chosen->function[i].name;
	return NULL;
}

static void detach(struct kst_functions *functions, unsigned int count)
{
	struct kretprobe *probes[KST_MAX_FUNCTIONS];

	for (unsigned int i = 0; i < count; i++)
		probes[i] = &functions->function[i].probe;
	/* The probes go one by one, and a call of a later one must not follow a link to a freed one. */
	WRITE_ONCE(detaching, true);
	synchronize_rcu();
	unregister_kretprobes(probes, count);
	kst_extra_clear(&innermost);
	WRITE_ONCE(detaching, false);
	for (unsigned int i = 0; i < count; i++)
		count_misses(&functions->function[i]);
	kst_nr_hooks -= count;
}

static int attach(struct kst_functions *functions)
{
	for (unsigned int i = 0; functions && i < functions->count; i++) {
		struct kst_function *function = &functions->function[i];
		int err;

		function->probe = (struct kretprobe){
			.kp.symbol_name = function->symbol,
			.entry_handler = on_call,
			.handler = on_return,
			.data_size = sizeof(struct open_call),
			/* Every thread may be asleep in it. */
			.maxactive = min(kst_config.max_threads, MAX_OPEN_CALLS),
		};
		function->misses_counted = 0;
		memset(function->last_call, 0, sizeof(function->last_call));
		err = register_kretprobe(&function->probe);
		if (err) {
			detach(functions, i);
			return kst_fail(err, "functions: can't probe %s: %pe", function->symbol,
					ERR_PTR(err));
		}
		kst_nr_hooks++;
	}
	return 0;
}

static void detach_chosen(void)
{
	if (chosen)
		detach(chosen, chosen->count);
}

int kst_functions_set(struct kst_functions *functions)
{
	if (running) {
		int err;

		/* A function in both lists would fire twice while both are attached. */
		detach_chosen();
		err = attach(functions);
		if (err) {
			if (attach(chosen))
				chosen = NULL;
			return err;
		}
	}
	chosen = functions;
	return 0;
}

int kst_functions_start(void)
{
	int err = kst_extra_start(&innermost, sizeof(struct open_call *));

	if (err)
		return err;
	err = attach(chosen);
	running = !err;
	if (err)
		kst_extra_stop(&innermost);
	return err;
}

void kst_functions_stop(void)
{
	detach_chosen();
	running = false;
	kst_extra_stop(&innermost);
}
