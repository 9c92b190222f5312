// SPDX-License-Identifier: GPL-2.0
#include <linux/kref.h>

#include "error.h"
#include "objects.h"

struct counted {
	struct kst_objects objects;
	struct kref ref;
};

struct kst_objects *kst_objects __read_mostly;

static struct kref *ref_of(struct kst_objects *objects)
{
	return &container_of(objects, struct counted, objects)->ref;
}

static void release(struct kref *ref)
{
	kst_free(container_of(ref, struct counted, ref));
}

struct kst_objects *kst_objects_get(struct kst_objects *objects)
{
	if (objects)
		kref_get(ref_of(objects));
	return objects;
}

void kst_objects_put(struct kst_objects *objects)
{
	if (objects)
		kref_put(ref_of(objects), release);
}

int kst_objects_start(void)
{
	struct counted *counted = kst_alloc(1, sizeof(*counted));

	if (!counted)
		return kst_fail(-ENOMEM, "no memory for the names of objects");
	kref_init(&counted->ref);
	kst_objects_init(&counted->objects);
	kst_objects = &counted->objects;
	return 0;
}

void kst_objects_stop(void)
{
	kst_objects_put(kst_objects);
	kst_objects = NULL;
}
