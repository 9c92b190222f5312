// SPDX-License-Identifier: GPL-2.0
#include "name.h"
#include "objects.h"

#define PROBES 32
/* No key has this value. */
#define RESERVED 1

/* For zeroed memory. */
void kst_objects_init(struct kst_objects *objects)
{
	objects->keys[KST_NO_OBJECT] = RESERVED;
	objects->keys[KST_OBJECT_LOST] = RESERVED;
	memcpy(objects->text[KST_NO_OBJECT], "-", sizeof("-"));
	memcpy(objects->text[KST_OBJECT_LOST], "[lost]", sizeof("[lost]"));
}

/* Two CPUs that add the same thing at the same instant may get an id each. */
u32 kst_objects_search(struct kst_objects *objects, u64 key, kst_spell_fn *spell, const void *thing)
{
	for (u32 probe = 0; probe < PROBES; probe++) {
		u32 id = (kst_hash_slot(key, KST_NR_OBJECTS - 1) + probe) % KST_NR_OBJECTS;
		u64 seen = smp_load_acquire(&objects->keys[id]); /* as in kst_objects_find() */
		char *text = objects->text[id];

		if (seen == key)
			return id;
		if (seen || cmpxchg(&objects->keys[id], 0, RESERVED))
			continue;
		spell(text, thing);
		text[KST_OBJECT_LEN - 1] = '\0';
		memset(text + strlen(text), 0, KST_OBJECT_LEN - strlen(text));
		text[0] = text[0] ?: '-';
		kst_text_field(text);
		/* Whoever finds the key sees the text. */
		smp_store_release(&objects->keys[id], key);
		return id;
	}
	kst_count(KST_LOST_OBJECTS);
	return KST_OBJECT_LOST;
}

const char *kst_object_text(const struct kst_objects *objects, u64 what,
			    char address[KST_ADDRESS_LEN])
{
	u64 object = kst_why_object(what);
	char *digit = address + KST_ADDRESS_LEN - 1;

	if (!objects || !object)
		return "-";
	if (!kst_cause_has_address(kst_why_cause(what)))
		return objects->text[object];
	for (*digit = '\0'; object; object >>= 4)
		*--digit = "0123456789abcdef"[object & 0xf];
	return memcpy(digit - 2, "0x", 2);
}
