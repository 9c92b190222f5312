// SPDX-License-Identifier: GPL-2.0
/* The tracepoints around hard and soft interrupts. */
#include <linux/interrupt.h>
#include <trace/events/irq.h>
#include <trace/events/timer.h>

#include "account/interrupts.h"
#include "account/latency.h"
#include "account/softirqs.h"
#include "causes/objects.h"
#include "compat/tracepoints.h"
#include "hooks.h"
#include "kstack/stacks.h"

static __always_inline void hard_ends(const char *name, u64 salt)
{
	u64 ns = kst_interrupt_ends(false);

	if (unlikely(!ns))
		return;
	kst_interrupted(kst_why(KST_FOR_HARDIRQ, kst_object_of_text(name, salt)), ns, false,
			kst_interrupt_was_routine());
	kst_interrupts_check_steal();
}

static void on_handler_entry(void *data, int irq, struct irqaction *action)
{
	kst_interrupt_begins(false);
}

static void on_handler_exit(void *data, int irq, struct irqaction *action, int handled)
{
	hard_ends(action->name, (unsigned long)action->handler << 32);
}

static void on_timer(void *data, struct hrtimer *timer, kst_expiry_time_t now)
{
	unsigned long function = (unsigned long)ACCESS_PRIVATE(timer, function);
	bool is_tick;

	preempt_disable_notrace();
	is_tick = kst_active(KST_DEPOT) &&
		  kst_labels[kst_label_of_frame(function + 1)].role == KST_ROLE_TICKS;
	kst_interrupt_ran(KST_RAN_TIMER + (is_tick ? KST_RAN_ROUTINE : 0));
	if (!is_tick)
		kst_latency_timer(timer);
	preempt_enable_notrace();
}

static __always_inline u32 why_of_softirq(unsigned int nr)
{
	/* As in /proc/softirqs. */
	static const char *const names[] = { "HI",	 "TIMER",   "NET_TX", "NET_RX",	 "BLOCK",
					     "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

	BUILD_BUG_ON(ARRAY_SIZE(names) != NR_SOFTIRQS);
	return kst_why(KST_FOR_SOFTIRQ, nr < NR_SOFTIRQS ? kst_object_of_text(names[nr], 0) : 0);
}

static void on_softirq_entry(void *data, unsigned int nr)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT)) {
		kst_probe_enter();
		kst_softirq_begins(nr, why_of_softirq(nr), KST_HERE);
		kst_probe_exit();
		return;
	}
	this_cpu_write(kst_sender.softirq, nr + 1);
	kst_interrupt_begins(true);
}

static void on_softirq_raise(void *data, unsigned int nr)
{
	if (nr == NET_RX_SOFTIRQ)
		kst_net_rx_raised();
}

static void on_softirq_exit(void *data, unsigned int nr)
{
	u64 ns;

	if (IS_ENABLED(CONFIG_PREEMPT_RT)) {
		kst_probe_enter();
		kst_softirq_ends(why_of_softirq(nr), KST_HERE);
		kst_probe_exit();
		return;
	}
	ns = kst_interrupt_ends(true);
	if (likely(ns))
		kst_interrupted(why_of_softirq(nr), ns,
				current->flags & PF_KTHREAD &&
					str_has_prefix(current->comm, "ksoftirqd/"),
				kst_runs_own_send());
	this_cpu_write(kst_sender.softirq, 0);
}

#if defined(CONFIG_X86) && defined(CONFIG_X86_LOCAL_APIC)
/* These interrupts have no handler that could be named. */
#define FOR_EACH_VECTOR(V) \
	V(local_timer)     \
	V(reschedule)      \
	V(call_function)   \
	V(call_function_single) V(irq_work) V(x86_platform_ipi) V(spurious_apic) V(error_apic)

static void on_vector_entry(void *data, int vector)
{
	kst_interrupt_begins(false);
}
#else
#define FOR_EACH_VECTOR(...)
#endif

#define DEFINE_EXIT(name)                                    \
	static void on_##name##_exit(void *data, int vector) \
	{                                                    \
		hard_ends(#name, 0);                         \
	}
/* All have one prototype, and not every kernel declares each. */
#define VECTOR_HOOKS(vector) \
	{ #vector "_exit", on_##vector##_exit }, { #vector "_entry", on_vector_entry },

FOR_EACH_VECTOR(DEFINE_EXIT)

static struct kst_hook irq_hooks[] = { KST_HOOK(irq_handler_exit, on_handler_exit),
				       KST_HOOK(irq_handler_entry, on_handler_entry),
				       KST_HOOK(softirq_exit, on_softirq_exit),
				       KST_HOOK(softirq_entry, on_softirq_entry),
				       KST_HOOK(softirq_raise, on_softirq_raise),
				       KST_HOOK(hrtimer_expire_entry, on_timer),
				       FOR_EACH_VECTOR(VECTOR_HOOKS) };

struct kst_hooks kst_irq_hooks = KST_HOOKS(irq_hooks, true);
