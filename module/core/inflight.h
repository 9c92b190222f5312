/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives each object that is in flight, such as a block request, a slot in the
 * caller's array. Any context, without locks: the kernel hands such an object
 * from one owner to the next, so no two CPUs add or remove the same key at once.
 */
#ifndef KSTALL_CORE_INFLIGHT_H
#define KSTALL_CORE_INFLIGHT_H

#include "base.h"

#define KST_NO_SLOT (-1)

struct kst_inflight {
	unsigned long *keys;
	u32 mask;
};

/* Slots go from 0 to the mask. */
int kst_inflight_init(struct kst_inflight *table, u32 count);
void kst_inflight_destroy(struct kst_inflight *table);
int kst_inflight_find(const struct kst_inflight *table, const void *object);
int kst_inflight_add(struct kst_inflight *table, const void *object);
void kst_inflight_remove(struct kst_inflight *table, int slot);

#endif
