/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Labels are the names of single addresses: a lock's caller, or a static lock.
 * Each is looked up once, by the probe that first meets it, so that events can
 * carry it and it outlives the module that it came from.
 */
#ifndef KSTALL_KSTACK_LABELS_H
#define KSTALL_KSTACK_LABELS_H

#include <linux/module.h>

#define KST_LABEL_LEN 64
#define KST_NR_LABELS 4096

enum {
	KST_NO_LABEL,
	KST_LABEL_MMAP_LOCK,
	KST_LABEL_RQ_LOCK,
	KST_LABEL_LRU_LOCK,
	KST_LABEL_ZONE_LOCK,
	KST_LABEL_PAGE_TABLE_LOCK,
	KST_FIRST_LABEL,
};

enum kst_role {
	KST_ROLE_NONE,
	KST_ROLE_TAKES_RQ_LOCK,
	KST_ROLE_WRAPS_LOCK, /* locking code that lies outside the kernel's sections for it */
	KST_ROLE_HANDLES_IRQ, /* the outermost frame that belongs to an interrupt */
	KST_ROLE_TICKS,
	KST_ROLE_REOPENS, /* on the way from the end of a section to the scheduler */
};

struct kst_label {
	unsigned long address;
	char text[KST_LABEL_LEN]; /* zero-padded; empty if the address has no name */
	u8 role;
};

void kst_labels_init(struct kst_label *labels);
void kst_labels_retire(struct kst_label *labels, const struct module *module, bool init_only);

/* Any context, while KST_DEPOT is active. KST_NO_LABEL if there is no name or no room. */
u16 kst_label_of_frame(unsigned long frame);
u16 kst_label_of_data(const void *address);

#endif
