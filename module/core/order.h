/* SPDX-License-Identifier: GPL-2.0 */
/* A stable radix sort, several times as fast as the kernel's heap sort. Process context. */
#ifndef KSTALL_CORE_ORDER_H
#define KSTALL_CORE_ORDER_H

#include "base.h"

#define KST_DIGIT_BITS 10
#define KST_DIGITS BIT(KST_DIGIT_BITS)

/* For kst_order_by(), to be freed. */
static inline void *kst_order_scratch(size_t count, size_t size)
{
	return kst_alloc(1, KST_DIGITS * sizeof(size_t) + count * size);
}

static __always_inline void kst_order_by(void *items, size_t count, size_t size,
					 u64 (*key)(const void *item), void *scratch)
{
	void *from = items, *to = scratch + KST_DIGITS * sizeof(size_t);
	size_t *places = scratch;
	u64 varies = 0;

	for (size_t i = 1; i < count; i++) {
		kst_relax(i);
		varies |= key(items + i * size) ^ key(items);
	}
	while (varies) {
		unsigned int shift = __ffs(varies);
		void *filled = to;

		varies &= ~((KST_DIGITS - 1) << shift);
		memset(places, 0, KST_DIGITS * sizeof(*places));
		for (size_t i = 0; i < count; i++) {
			kst_relax(i);
			places[(key(from + i * size) >> shift) % KST_DIGITS]++;
		}
		for (size_t digit = 0, sum = 0; digit < KST_DIGITS; digit++) {
			sum += places[digit];
			places[digit] = sum;
		}
		for (size_t i = count; i--;) {
			kst_relax(i);
			memcpy(to + --places[(key(from + i * size) >> shift) % KST_DIGITS] * size,
			       from + i * size, size);
		}
		to = from;
		from = filled;
	}
	for (size_t i = 0; from != items && i < count; i++) {
		kst_relax(i);
		memcpy(items + i * size, from + i * size, size);
	}
}

#endif
