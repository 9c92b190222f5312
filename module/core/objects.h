/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An object is the name of what a cause is about: a disk, a cgroup, a handler. A probe finds it by
 * a key that is cheap to work out, and spells it only the first time. Any context.
 */
#ifndef KSTALL_CORE_OBJECTS_H
#define KSTALL_CORE_OBJECTS_H

#include "entries.h"

#define KST_NR_OBJECTS 4096

/* Ids that stand in for an object. */
enum {
	KST_NO_OBJECT,
	KST_OBJECT_LOST,
};

struct kst_objects {
	u64 keys[KST_NR_OBJECTS];
	char text[KST_NR_OBJECTS][KST_OBJECT_LEN]; /* each is one field, zero-padded */
};

/* Writes the name of @thing to @text, which is zeroed and has KST_OBJECT_LEN bytes. */
typedef void kst_spell_fn(char *text, const void *thing);

void kst_objects_init(struct kst_objects *objects);
u32 kst_objects_search(struct kst_objects *objects, u64 key, kst_spell_fn *spell,
		       const void *thing);

#define KST_ADDRESS_LEN 24

/* The name of a kst_what()'s object, which may be in @address. @objects may be NULL. */
const char *kst_object_text(const struct kst_objects *objects, u64 what,
			    char address[KST_ADDRESS_LEN]);

/* The id of @thing, which @identity tells from the others that @spell spells. */
static inline u32 kst_objects_find(struct kst_objects *objects, u64 identity, kst_spell_fn *spell,
				   const void *thing)
{
	u64 key = kst_hash_add(0, (unsigned long)spell + identity) | 2;
	u32 id = kst_hash_slot(key, KST_NR_OBJECTS - 1);

	/* Pairs with the release in kst_objects_search(). */
	if (likely(smp_load_acquire(&objects->keys[id]) == key))
		return id;
	return kst_objects_search(objects, key, spell, thing);
}

#endif
