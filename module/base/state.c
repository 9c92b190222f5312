// SPDX-License-Identifier: GPL-2.0
/* What the walker writes, and the probes read. */
#include <linux/cache.h>

#include "active.h"
#include "config.h"
#include "context.h"
#include "core/ledger.h"

DEFINE_MUTEX(kst_mutex);
bool kst_ready;

unsigned long kst_features __read_mostly;
struct kst_ledger *kst_ledger __read_mostly;
bool kst_tracing __read_mostly;

struct kst_config kst_config __read_mostly = {
	.max_threads = KST_DEFAULT_THREADS,
	.max_stacks = KST_DEFAULT_STACKS,
	.timeline_kb = KST_DEFAULT_TIMELINE_KB,
};
