/* SPDX-License-Identifier: GPL-2.0 */
/* The objects that probes name, which last for as long as a window or a reader has their ids. */
#ifndef KSTALL_BASE_OBJECTS_H
#define KSTALL_BASE_OBJECTS_H

#include "core/objects.h"

/* Valid while KST_OBJECTS is active. */
extern struct kst_objects *kst_objects;

/* Process context. The last two take NULL too. */
int kst_objects_start(void);
void kst_objects_stop(void);
struct kst_objects *kst_objects_get(struct kst_objects *objects);
void kst_objects_put(struct kst_objects *objects);

#endif
