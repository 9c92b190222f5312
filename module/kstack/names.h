/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the kernel's addresses, for probes and readers. */
#ifndef KSTALL_KSTACK_NAMES_H
#define KSTALL_KSTACK_NAMES_H

#include <linux/types.h>

struct kst_span {
	unsigned long start;
	unsigned long size;
};

/* No name is of use beyond this length. */
#define KST_SYMBOL_LEN 128

/*
 * The symbol around @address. Without one, its size is 0 and @name is empty. @module, of
 * KST_SYMBOL_LEN bytes, is empty for the kernel's own. Either may be NULL. Any context.
 */
struct kst_span kst_symbol_at(unsigned long address, char *name, size_t size, char *module);

static inline struct kst_span kst_name_at(unsigned long address, char *name, size_t size)
{
	return kst_symbol_at(address, name, size, NULL);
}

/* Quick to fail, unlike str_has_prefix() with a prefix that is not a constant. */
static __always_inline bool kst_starts_with(const char *name, const char *prefix)
{
	while (*prefix && *prefix == *name++)
		prefix++;
	return !*prefix;
}

/* Process context. The first does nothing but on PREEMPT_RT, and only once. */
void kst_names_index(void);
void kst_names_modules_changed(void);
void kst_names_exit(void);

#endif
