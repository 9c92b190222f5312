// SPDX-License-Identifier: GPL-2.0
/*
 * cpu.max has no tracepoint. The scheduler calls these two functions through a pointer, so they are
 * never inlined. The handlers run under a run-queue lock, though a breakpoint can pass for an NMI.
 */
#include <linux/kprobes.h>

#include "causes/limits.h"
#include "hooks.h"

static struct kprobe throttle, unthrottle;

static int on_change(struct kprobe *probe, struct pt_regs *regs)
{
	kst_quota_holds((void *)regs_get_kernel_argument(regs, 0),
			(void *)regs_get_kernel_argument(regs, 1), probe == &throttle);
	return 0;
}

/* A kernel that lacks the functions loses only this cause. */
int kst_quota_start(void)
{
	int err = kst_limits_start();

	if (err || !IS_ENABLED(CONFIG_CFS_BANDWIDTH))
		return err;
	kst_quota_hidden = kst_kprobe_attach(&unthrottle, "tg_unthrottle_up", on_change) ||
			   kst_kprobe_attach(&throttle, "tg_throttle_down", on_change);
	if (kst_quota_hidden) {
		kst_kprobe_detach(&unthrottle);
		kst_limited_below = INT_MAX;
	}
	return 0;
}

void kst_quota_stop(void)
{
	kst_kprobe_detach(&throttle);
	kst_kprobe_detach(&unthrottle);
	kst_limits_stop();
}
