// SPDX-License-Identifier: GPL-2.0
#include "analysis/cpu.h"

#include "recording/samples.h"

static enum cpu_use use_of(const struct thread *thread, enum kst_bucket bucket)
{
	static const enum cpu_use uses[KST_FIRST_REASON] = {
		[KST_CPU] = CPU_OWN_WORK,
		[KST_CPU_FAULT] = CPU_FAULTS,
		[KST_CPU_RECLAIM] = CPU_RECLAIM,
		[KST_CPU_SPIN] = CPU_SPINNING,
	};

	if (bucket != KST_CPU_SPIN && (g_str_has_prefix(thread->comm, "kswapd") ||
				       g_str_has_prefix(thread->comm, "kcompactd")))
		return CPU_KSWAPD;
	return uses[bucket];
}

static void take_out_interrupts(struct cpu_split *split, const struct recording *recording)
{
	double sampled[NR_CPU_USES] = {}, interrupted[NR_CPU_USES] = {};
	const char *clock = samples_clock(recording, NULL);
	const struct sample *sample;

	for_each_row(sample, recording->samples) {
		enum cpu_use use;

		if (sample->event != clock || !sample->thread)
			continue;
		use = use_of(sample->thread, sample->bucket);
		sampled[use] += (double)sample->weight;
		if (sample_in_interrupt(sample))
			interrupted[use] += (double)sample->weight;
	}

	for (int use = 0; use < CPU_INTERRUPTS; use++) {
		double share = sampled[use] ? interrupted[use] / sampled[use] : 0;
		u64 ns = MIN(saturated((double)split->ns[use] * share), split->ns[use]);

		split->ns[use] -= ns;
		split->ns[CPU_INTERRUPTS] += ns;
	}
}

struct cpu_split cpu_split(const struct recording *recording)
{
	struct cpu_split split = {};
	const struct thread *thread;

	for_each_row(thread, recording->threads) {
		for (int bucket = 0; bucket < KST_FIRST_REASON; bucket++) {
			split.ns[use_of(thread, bucket)] += thread->bucket_ns[bucket];
			split.total_ns += thread->bucket_ns[bucket];
		}
	}
	take_out_interrupts(&split, recording);
	return split;
}
