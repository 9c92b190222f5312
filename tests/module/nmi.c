// SPDX-License-Identifier: GPL-2.0
/*
 * An emulated x86 has no PMU. This is one that counts a cycle for each nanosecond, and whose
 * overflows are real NMIs: a spare timer of the HPET, which the I/O APIC delivers as such. For one CPU.
 */
#include <linux/io.h>
#include <linux/perf_event.h>

#include "plant.h"

#if defined(CONFIG_X86) && defined(CONFIG_PERF_EVENTS)
#include <asm/nmi.h>

#define HPET_ADDRESS 0xfed00000
#define HPET_NOW 0xf0
#define HPET_CONFIG 0x140
#define HPET_DUE 0x148
#define HPET_NS 10
/* Enabled, in 32 bits, and routed to PIN. */
#define HPET_ON (BIT(2) | BIT(8) | PIN << 9)
#define IO_APIC_ADDRESS 0xfec00000
#define IO_APIC_NMI (4 << 8)
#define IO_APIC_MASKED BIT(16)
#define PIN 23
#define PERIOD_NS 100270

static void __iomem *hpet;
static struct perf_event *counting;
static u64 last;

static void route(u32 how)
{
	void __iomem *io_apic = ioremap(IO_APIC_ADDRESS, PAGE_SIZE);

	local_irq_disable();
	writel(0x11 + 2 * PIN, io_apic);
	writel(0, io_apic + 0x10);
	writel(0x10 + 2 * PIN, io_apic);
	writel(how, io_apic + 0x10);
	local_irq_enable();
	iounmap(io_apic);
}

static void update(struct perf_event *event)
{
	u64 now = ktime_get_mono_fast_ns();

	local64_add(now - xchg(&last, now), &event->count);
}

static void arm_timer(void)
{
	writel(readl(hpet + HPET_NOW) + PERIOD_NS / HPET_NS, hpet + HPET_DUE);
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	struct perf_event *event = READ_ONCE(counting);
	struct perf_sample_data data;

	arm_timer();
	if (!event)
		return NMI_HANDLED;
	update(event);
	local64_set(&event->hw.period_left, PERIOD_NS);
	perf_sample_data_init(&data, 0, PERIOD_NS);
	event->overflow_handler(event, &data, regs);
	return NMI_HANDLED;
}

static int init_event(struct perf_event *event)
{
	return event->attr.type == PERF_TYPE_HARDWARE &&
			       event->attr.config == PERF_COUNT_HW_CPU_CYCLES ?
		       0 :
		       -ENOENT;
}

static int add_event(struct perf_event *event, int flags)
{
	last = ktime_get_mono_fast_ns();
	WRITE_ONCE(counting, event);
	return 0;
}

static void remove_event(struct perf_event *event, int flags)
{
	WRITE_ONCE(counting, NULL);
}

static void keep_going(struct perf_event *event, int flags)
{
}

static struct pmu pmu;

/* 1 adds the PMU, and 0 takes it away. */
static void plant_nmi_pmu(unsigned int on)
{
	if (on && !hpet) {
		hpet = ioremap(HPET_ADDRESS, PAGE_SIZE);
		pmu = (struct pmu){ .module = THIS_MODULE,
				    .task_ctx_nr = perf_invalid_context,
				    .event_init = init_event,
				    .add = add_event,
				    .del = remove_event,
				    .start = keep_going,
				    .stop = keep_going,
				    .read = update };
		WARN_ON(perf_pmu_register(&pmu, "planted", PERF_TYPE_RAW));
		WARN_ON(register_nmi_handler(NMI_LOCAL, on_nmi, 0, "planted"));
		route(IO_APIC_NMI);
		writel(HPET_ON, hpet + HPET_CONFIG);
		arm_timer();
	} else if (!on && hpet) {
		writel(0, hpet + HPET_CONFIG);
		route(IO_APIC_MASKED);
		unregister_nmi_handler(NMI_LOCAL, "planted");
		perf_pmu_unregister(&pmu);
		iounmap(xchg(&hpet, NULL));
	}
}
#else
static void plant_nmi_pmu(unsigned int on)
{
}
#endif

const struct plant nmi_plants[] = {
	{ "nmi-pmu", plant_nmi_pmu },
	{},
};

void nmi_plants_exit(void)
{
	plant_nmi_pmu(0);
}
