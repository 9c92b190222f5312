// SPDX-License-Identifier: GPL-2.0
/* Tells causes/ when a bio is held back, queued and done. Any context. */
#include <linux/blk-cgroup.h>
#include <linux/blk-mq.h>
#include <linux/cgroup.h>
#include <linux/kprobes.h>
#include <trace/events/block.h>

#include "base/context.h"
#include "base/error.h"
#include "causes/bios.h"
#include "compat/sched.h"
#include "hooks.h"

/* A request of 32 MiB in single pages. */
#define MAX_BIOS 8192
/* Among the first words of a struct blkcg_gq. */
#define CGROUP_WORDS 8

static struct kprobe throttle;

#ifdef CONFIG_BLOCK
static void on_queue(void *data, struct bio *bio)
{
	kst_probe_enter();
	kst_bio_queued(bio);
	kst_probe_exit();
}

static void on_bio_complete(void *data, struct request_queue *queue, struct bio *bio)
{
	kst_bio_done(bio);
}

static void on_complete(void *data, struct request *request, blk_status_t error, unsigned int bytes)
{
	const struct bio *bio = READ_ONCE(kst_bios_followed) ? request->bio : NULL;

	for (int i = 0; bio && i < MAX_BIOS; i++, bio = bio->bi_next)
		kst_bio_done(bio);
}
#endif

#ifdef CONFIG_BLK_DEV_THROTTLING
/*
 * The cgroup whose limit @group stands for: the bio's own, or an ancestor. The structures are
 * private, but the first leads to a second that names the cgroup, and that is only compared.
 */
static const struct cgroup_subsys_state *limit_of(struct bio *bio, const void *group)
{
	const struct cgroup_subsys_state *css = bio_blkcg_css(bio);
	const void *words[CGROUP_WORDS];

	if (get_kernel_nofault(words[0], (const void **)group) ||
	    copy_from_kernel_nofault(words, words[0], sizeof(words)))
		return NULL;
	for (int depth = 0; css && depth < KST_MAX_CGROUP_DEPTH; depth++, css = css->parent)
		for (int i = 0; i < CGROUP_WORDS; i++)
			if (words[i] == css)
				return css;
	return NULL;
}

static int on_throttle(struct kprobe *probe, struct pt_regs *regs)
{
	struct bio *bio = (void *)regs_get_kernel_argument(regs, 0);

	kst_bio_held(bio, limit_of(bio, (void *)regs_get_kernel_argument(regs, 2)));
	return 0;
}
#endif

static struct kst_hook bio_hooks[] = {
#ifdef CONFIG_BLOCK
	KST_HOOK(block_rq_complete, on_complete),
	KST_HOOK(block_bio_complete, on_bio_complete),
	KST_HOOK(block_bio_queue, on_queue),
#endif
};

static struct kst_hooks hooks = KST_HOOKS(bio_hooks, false);

int kst_bio_probes_start(void)
{
	int err = kst_extra_start(&kst_all_clues, sizeof(struct kst_clues));

	if (err)
		return err;
	err = kst_bios_start() ? kst_fail(-ENOMEM, "no memory to follow block I/O") :
				 kst_hooks_attach(&hooks);
	if (err) {
		kst_bio_probes_stop();
		return err;
	}
#ifdef CONFIG_BLK_DEV_THROTTLING
	/* The function is private, so a kernel that lacks it loses only this cause. */
	kst_io_limit_hidden = kst_kprobe_attach(&throttle, "throtl_add_bio_tg", on_throttle);
#endif
	return 0;
}

void kst_bio_probes_stop(void)
{
	kst_kprobe_detach(&throttle);
	kst_hooks_detach(&hooks);
	tracepoint_synchronize_unregister();
	kst_bios_stop();
	kst_extra_stop(&kst_all_clues);
}
