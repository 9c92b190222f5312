// SPDX-License-Identifier: GPL-2.0
/* Chooses the events to sample, and runs their counters. */
#include "base/active.h"
#include "base/counters.h"
#include "base/error.h"
#include "compat/perf.h"
#include "core/ledger.h"
#include "sampler.h"

#define HARDWARE(name, what)                                   \
	{                                                      \
		name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##what \
	}
#define SOFTWARE(name, what, arrival)                                   \
	{                                                               \
		name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##what, arrival \
	}

/* The default, and what it falls back to, come first. */
static const struct kst_source known[] = {
	HARDWARE("cycles", CPU_CYCLES),
	SOFTWARE("cpu-clock", CPU_CLOCK, KST_BY_TIMER),
	HARDWARE("instructions", INSTRUCTIONS),
	HARDWARE("cache-misses", CACHE_MISSES),
	HARDWARE("branch-misses", BRANCH_MISSES),
	HARDWARE("stalled-cycles-frontend", STALLED_CYCLES_FRONTEND),
	HARDWARE("stalled-cycles-backend", STALLED_CYCLES_BACKEND),
	SOFTWARE("page-faults", PAGE_FAULTS, KST_BY_CALL),
};

struct kst_sources kst_sampled __read_mostly;

static struct kst_sources wanted;
static unsigned long wanted_hz = KST_DEFAULT_HZ;
static struct kst_counters counters[KST_MAX_EVENTS];

static void on_overflow(struct perf_event *counter, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct kst_overflow overflow = {
		.regs = regs,
		.index = (struct kst_counters *)kst_counter_context(counter) - counters,
		.counter = counter,
		.period = kst_overflow_period(data),
	};

	kst_take_sample(&overflow);
}

static struct kst_counters counters_for(const struct kst_source *event)
{
	struct kst_counters set = {
		.attr = { .type = event->type, .config = event->config },
		.handler = on_overflow,
		.lost = KST_LOST_SAMPLE_CPUS,
	};

	/* Faults come in bursts that no period follows, and each costs more than its sample. */
	if (event->arrival == KST_BY_CALL) {
		set.attr.sample_period = 1;
	} else {
		set.attr.freq = 1;
		set.attr.sample_freq = wanted_hz;
	}
	return set;
}

/* Asks every CPU, since those of a big.LITTLE or hybrid machine differ. */
static int try_event(const struct kst_source *event)
{
	struct kst_counters set = counters_for(event);
	int err;

	set.attr.disabled = 1;
	err = kst_counters_start(&set);
	kst_counters_stop(&set);
	return err;
}

static bool find_event(struct kst_source *event, const char *word)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcasecmp(word, known[i].name)) {
			*event = known[i];
			return true;
		}
	}

	*event = (struct kst_source){ .type = PERF_TYPE_RAW };
	if (tolower(word[0]) != 'r' || kstrtou64(word + 1, 16, &event->config))
		return false;
	snprintf(event->name, sizeof(event->name), "r%llx", event->config);
	return true;
}

int kst_source_parse(struct kst_source *event, const char *word)
{
	int err;

	if (!find_event(event, word))
		return kst_fail(
			-EINVAL,
			"sample_event: '%.40s' is unknown; give cycles, instructions, cache-misses, branch-misses, stalled-cycles-frontend, stalled-cycles-backend, rNNN, cpu-clock or page-faults",
			word);
	err = try_event(event);
	if (err == -ENOMEM)
		return kst_fail(err, "sample_event: no memory to try %s", event->name);
	if (err)
		return kst_fail(err, "sample_event: this CPU can't sample %s (%pe); %s",
				event->name, ERR_PTR(err), "cpu-clock works everywhere");
	return 0;
}

static int start_event(unsigned int index, const struct kst_source *event)
{
	kst_sampled.source[index] = *event;
	counters[index] = counters_for(event);
	return kst_counters_start(&counters[index]);
}

int kst_sampler_start(void)
{
	kst_sampled = (struct kst_sources){ .count = wanted.count ?: 1 };

	for (unsigned int i = 0; i < kst_sampled.count; i++) {
		int err = start_event(i, wanted.count ? &wanted.source[i] : &known[0]);

		if (err && err != -ENOMEM && !wanted.count) {
			kst_sampled.fell_back = true;
			err = start_event(i, &known[1]);
		}
		if (!err)
			continue;
		kst_sampler_stop();
		if (err == -ENOSPC)
			return kst_fail(err, "no counter is free for %s; sample fewer events",
					kst_sampled.source[i].name);
		return kst_fail(err, "can't sample %s: %pe", kst_sampled.source[i].name,
				ERR_PTR(err));
	}
	return 0;
}

void kst_sampler_stop(void)
{
	for (int i = 0; i < KST_MAX_EVENTS; i++)
		kst_counters_stop(&counters[i]);
}

static int restart(const struct kst_sources *events, unsigned long hz)
{
	wanted = *events;
	wanted_hz = hz;
	if (!kst_active(KST_SAMPLER))
		return 0;
	kst_sampler_stop();
	return kst_sampler_start();
}

/* The sample event's consumers get the change at once. A window would mix up its units. */
static int change(const struct kst_sources *events, unsigned long hz)
{
	struct kst_sources events_before = wanted;
	unsigned long hz_before = wanted_hz;
	int err;

	if (kst_open_ledger() && kst_open_ledger()->tallies[KST_SAMPLES].entries)
		return kst_fail(-EBUSY,
				"the open window is sampling; close it with 'echo none > collect'");
	err = restart(events, hz);
	if (err)
		restart(&events_before, hz_before);
	return err;
}

/* NULL and 0 are the defaults. */
int kst_sampler_set_sources(const struct kst_sources *events)
{
	static const struct kst_sources none;

	return change(events ?: &none, wanted_hz);
}

int kst_sampler_set_hz(unsigned long hz)
{
	return change(&wanted, hz ?: KST_DEFAULT_HZ);
}
